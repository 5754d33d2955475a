# The words that decide whether a full stop ends a sentence. All are lower case, without their last stop.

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
