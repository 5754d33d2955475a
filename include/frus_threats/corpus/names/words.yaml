# Lists of words, in lower case. The first five decide whether a full stop ends a sentence, and omit that stop.

# Titles and links, which always have something after them.
never_last: >
  mr mrs ms messrs mme mmes mlle dr drs prof gen genl adm amb col lt lieut maj capt cdr comdr cmdr brig sgt cpl pvt
  sen gov hon rev msgr mgr sr rt mt ft asst dep vs viz cf i.e e.g

# Abbreviations that a number completes.
before_numbers: >
  no nos para paras par pars p pp art arts vol vols sec secs sect ch chap fig doc docs res tel ref ser stat cong encl
  approx ca jan feb mar apr jun jul aug sep sept oct nov dec

# Abbreviations that end a sentence only when an opener follows.
sometimes_last: >
  st jr esq co corp inc ltd bros dept govt govts pres sec secy rep reps min emb del admin univ ave blvd inst ult prox
  hrs lb lbs oz mm km sq approx vol ibid op cit al &c calif

# Things named by a letter, so that "Tab A." is no initial.
lettered: >
  tab annex appendix enclosure attachment exhibit part section paragraph para option alternative plan category class
  schedule table item phase point course group article chapter title volume war

# Words that, capitalised, far more often open a sentence than continue a name.
openers: >
  the a an this that these those there it its he his she her they their we our i my you your in on at as if but and or
  nor so yet for from with without by to of after before since while when where what why how who which whether although
  though however moreover furthermore therefore thus hence then now also only such some any all both each no not one
  another other otherwise nevertheless meanwhile accordingly consequently finally first second indeed perhaps even
  because unless until under during despite given here many most much neither either is are was were do does did would
  should could can has have had let please instead obviously clearly certainly similarly later mr mrs dr

# Snowball's English stop words, which the paper used.
stop_words: >
  i me my myself we our ours ourselves you your yours yourself yourselves he him his himself she her hers herself it
  its itself they them their theirs themselves what which who whom this that these those am is are was were be been
  being have has had having do does did doing a an the and but if or because as until while of at by for with about
  against between into through during before after above below to from up down in out on off over under again further
  then once here there when where why how all any both each few more most other some such no nor not only own same so
  than too very s t can will just don should now

# A heading's words for bodies, as against people.
institutions: >
  embassy embassies legation legations consulate consulates mission missions delegation department departments
  ministry bureau office offices agency agencies council committee subcommittee commission board group staff station
  posts chiefs government governments force command headquarters division center service section administration team
  cabinet members heads house senate congress conference secretariat party panel institute corporation company
  assembly university leaders holders ambassadors secretaries

# A heading's words for a person's title. What follows the last of them is a name.
titles: >
  president president-elect vice secretary secretary-general secretary-designate under deputy assistant acting special
  ambassador ambassador-designate large minister minister-counselor prime premier foreign chancellor chairman chairmen
  king queen emperor prince crown shah sultan pope sheikh generalissimo marshal general admiral colonel lieutenant
  major captain commander brigadier senator representative congressman governor attorney director counselor consul
  chargé adviser advisor administrator chief officer executive mr mr. mrs. dr. gen. adm. col. amb. sir lord earl
  count baron archbishop mayor justice professor state defense treasury commerce agriculture interior labor war navy
  amb. vice-president presidency delegate commissioner consul-general vice-consul agent envoy d'affaires d’affaires
  army air affairs intelligence security finance energy transportation

# Titles that take "to", as in "Assistant to the President": that "to" does not lead to the recipient.
attached_to: >
  assistant assistants ambassador ambassador-designate representative representatives mission delegation delegate
  adviser advisor counsel counselor aide envoy emissary minister consultant deputy liaison secretary staff chief

# Words after which "to" leads to a heading's subject, as in "Decree relating to ships".
leading_to_subject: relating relative regard respect reference answer reply response pertaining according

# Titles that say nothing of a person's post.
courtesies: mr mr. mrs. miss dr. hon. rev. judge messrs.
foreign_courtesies: >
  sir lord earl count baron marquis viscount duke prince chevalier commendatore señor senor senhor sr. marquess graf vicomte comte signor herr m. mons.
  monsieur don cardinal monseigneur
military_titles: >
  general gen. major-general admiral adm. rear-admiral vice-admiral colonel col. captain capt. commodore commander
  commandant lieutenant lt. major maj. marshal
