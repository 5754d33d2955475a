# The words by which speech is reported, in lower case.

# Verbs of saying.
saying: >
  said asked pointed replied stated noted added commented suggested expressed referred indicated mentioned observed
  recalled emphasized remarked inquired enquired stressed explained responded reiterated wondered told repeated assured
  reminded cited interjected answered asserted spoke urged reported described summarized reviewed thanked questioned
  confirmed admitted acknowledged insisted outlined warned claimed quoted informed interrupted reverted argued briefed
  cautioned contended declared rejoined denied predicted speculated complained affirmed retorted alluded characterized
  protested criticized recounted charged conceded maintained volunteered interposed summed countered reemphasized
  underscored recapitulated wrote announced alleged accused reaffirmed opined elaborated queried intimated underlined
  testified exclaimed restated confided disclosed objected advised cabled telegraphed lamented emphasised pleaded
  intervened demurred prefaced dwelt termed denounced rebutted retorted remonstrated reproached reiterated repudiated
# Their present tense, which cables use.
says: >
  says states reports adds tells informs writes points notes asks suggests explains declares stresses emphasizes
  observes argues replies asserts remarks warns advises
# These report speech only from somebody who is known to be talking.
talking: >
  thought agreed felt believed hoped continued concluded wanted wished raised read turned gave opened doubted began
  discussed understood considered recognized realized requested proposed promised feared returned assumed expected
  regretted recommended appreciated welcomed talked concurred presented favored rejected preferred estimated supposed
  disagreed resumed regarded went made professed listed closed launched attacked appealed pressed demanded compared
  defended introduced touched
thinks: >
  thinks feels believes hopes fears agrees considers wants doubts think feel believe see want know agree wish expects
  sees recommends understands maintains admits
# Any verb in -ed is one of these too.
doing: was took drew knew found brought put saw led laid held sought

# A sentence with one of these is about speech, whatever its verb.
speeches: >
  statement statements remarks views view reply response speech comment comments opinion points presentation argument
  arguments following follows question questions saying stating noting adding asserting arguing emphasizing charging
  pointing stressing referring remarking observing explaining concern hope clear

# Words that may stand between a subject and its verb, as any word in -ly may.
between: >
  then also again further next first now thereupon later still once too himself herself however therefore thus here
  just did not does do had has have would could even nevertheless likewise rather always never
# After one of these a speech is only alluded to.
subordinating: >
  that when as if what which who whom because since while whether although though after before until unless where than
  whatever how why
prepositions: of to with by for from on in at about between against under
# The lower-case words of a name or title.
in_names: de del della la le du da van von der den al el bin ibn ben di y
in_titles: of for the
# A speaker who is named by a role, as in "the Soviet representative".
roles: >
  side representative representatives rep reps delegate delegation spokesman official officials officer source
  informant ambassador minister government embassy chargé counselor colleague president king emperor

# Capitalised subjects that are nobody.
nobody: >
  the a an this that these those it they there we you both all some one others each neither none nobody everyone
  someone who what which and but so yet also then however department dept embassy emb mission legation reftel deptel
  embtel urtel consulate state comment note no not reference january february
  march april june july august september october november december

# Titles that corpus/names/words.yaml lacks, with what the short ones stand for.
titles: >
  vm fonmin primin pm fm gimo dci syg secy sec asst pres pri min govt dep amb gen adm col mr messrs m dr herr
  speaker chiefs staff joint central secgen viscount marquis duke señor madame madam miss ms mme his her excellency
  majesty highness royal first federal permanent governing lt maj prof hon honorable fonoff office ministry
  embassy government delegation council leader general-secretary undersecretary charge sen father shaikh sheik
  pandit dalai lama
short_titles:
  FonMin: Foreign Minister
  Fonmin: Foreign Minister
  VM: Vice Minister
  FM: Foreign Minister
  PriMin: Prime Minister
  Primin: Prime Minister
  PM: Prime Minister
  FonOff: Foreign Office
  Fonoff: Foreign Office
  Gimo: Generalissimo
  DCI: Director of Central Intelligence
  SYG: Secretary General
  Secy: Secretary
  Pres: President
  Amb: Ambassador
  Undersecretary: Under Secretary
  Charge: Chargé

# Words whose tense or person tells reported speech from the writer's own. Case matters.
telling: >
  I my me we We our us you your he He his His him they They their was were had would could might did should is are has
  have will may does can must believe think Department Embassy Dept US However This There It If probably appears
  apparently suggests likely perhaps also said that “ ” ? (
