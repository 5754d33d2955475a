# Lists of words, in lower case. The first five decide whether a full stop ends a sentence, and omit that stop.

# Titles and links, which always have something after them.
never_last: >
  mr mrs ms messrs mme mmes mlle dr drs prof gen genl adm amb col lt lieut maj capt cdr comdr cmdr brig sgt cpl pvt
  sen gov hon rev msgr mgr sr rt mt ft asst dep vs viz cf i.e e.g
  wm geo chas thos jas jno jos benj saml robt edw edwd alexr fredk richd danl nathl archd mons monsr sig señ messr
  revd excy

# Abbreviations that a number completes.
before_numbers: >
  no nos para paras par pars p pp art arts vol vols sec secs sect ch chap fig doc docs res tel ref ser stat cong encl
  n° nº approx ca jan feb mar apr jun jul aug sep sept oct nov dec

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

# What may follow "a. m." in the same sentence.
after_hours: >
  monday tuesday wednesday thursday friday saturday sunday january february march april may june july august september
  october november december eastern greenwich washington est edt gmt

# In French, Spanish and Portuguese, in which early volumes print some enclosures.
foreign_months: [janvier enero janeiro, février febrero fevereiro, mars marzo março, avril abril, mai mayo maio,
  juin junio junho, juillet julio julho, août agosto, septembre septiembre setiembre setembro, octobre octubre outubro,
  novembre noviembre novembro, décembre diciembre dezembro]

# The only words of a dateline that have no capital.
in_datelines: >
  of the at on in near off for de del la le du da do y am an sur upon via a m p o h clock noon midnight morning
  corresponding to first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
  afternoon evening night day month moon year old new style s st nd rd th d

# The only words of an address that have no capital.
in_addresses: >
  of the to at in for and near de del la le du da do dos van von der el al etc esq esquire jr sir his her their its
  majesty excellency excellencies highness imperial royal honor honorable hon minister ministers resident envoy
  extraordinary plenipotentiary ambassador chargé charge affaires ad interim consul vice general agent secretary state
  foreign affairs relations acting assistant principal chief commanding commander governor president legation city
  place port island states war steamer ship this from council au fils

# The first words of a complimentary close, and all the words of one but names.
opens_close: >
  i we accept please pray be believe with very most yours your the receive renewing availing assuring permit allow god
  may sincerely cordially faithfully respectfully ever always as best warm warmest kind kindest warmly meanwhile in
  all at again deign
in_closes: >
  i we me my our myself ourselves himself itself you your yours his him its it he undersigned am are is be have has remain
  remains avail avails availing take takes embrace embraces seize seizes improve improves profit profits use uses beg begs
  leave pray prays please pleased accept receive believe permit allow renew renews renewing renewed renewal reiterate
  reiterates reiterated repeat repeats repeated offer offers offering tender tenders express expresses expression
  expressions convey extend present presents assure assuring assurance assurances subscribe honor honour pleasure
  opportunity occasion to of the a an this with and as at by for in on all again also anew once more same time meantime
  meanwhile very most much great greatest high highest higher distinguished perfect profound sincere sincerest particular
  especial special personal warm warmest kind kindest best good cordial true due every respectful obedient humble
  faithful devoted attentive servant servants friend sentiments consideration considerations esteem regard regards respect
  respects wishes truth sincerely cordially faithfully respectfully truly ever always dear sir sirs gentlemen madam lord
  lordship excellency excellencies highness majesty minister secretary general mr s c etc god preserve guard keep save may
  many years long deign gladly further obediently friendship loyal honored wish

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
