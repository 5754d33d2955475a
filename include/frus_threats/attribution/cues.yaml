# Words that hint at an actor's part in a threat. An entry that ends in * matches any ending.

# Actors that a word points at without naming them. Each gets a share of the reference.
groups:
  Communist bloc: communist communists communism commie commies reds bloc satellites cominform comintern marxist marxists
  West: imperialist imperialists imperialism capitalist capitalists colonialists colonialism
  non-state: >
    rebel rebels rebellion insurgent insurgents insurgency insurrection insurrectionists guerrilla guerrillas guerilla
    guerillas terrorist terrorists terrorism bandits brigands pirates filibusters revolutionists revolutionaries
    dissidents extremists radicals leftists mob mobs rioters hijackers mercenaries fedayeen vc cong vietcong minh
    vietminh pathet nlf pki pkk plo fln mpla huk huks fenian fenians boxers tudeh elas cp cpg pci pcf pl elf polisario
    frelimo confederates secessionists

# Whom "the Communists" may also mean, and from when.
communist: >
  Communist bloc, Warsaw Pact, Soviet Union, People's Republic of China, East Germany, North Korea, North Vietnam,
  Vietnam 1976-, Cuba 1961-, Mongolia 1924-1990, Poland 1947-1989, Czechoslovakia 1948-1989, Hungary 1948-1989,
  Romania 1947-1989, Bulgaria 1946-1989, Albania 1946-1990, Yugoslavia 1945-1948

# Whom the name of a divided country may mean.
halves:
  China: [People's Republic of China, Republic of China]
  Germany: [West Germany]
  Korea: [South Korea]
  Vietnam: [South Vietnam]

# Rulers who stand for their state in volumes that list no persons, or leave them out as too well known.
rulers:
  Germany: Bismarck 1862-1890, Kaiser 1871-1918, Hitler
  Italy: Mussolini
  Soviet Union: Lenin, Stalin, Molotov, Khrushchev, Brezhnev
  People's Republic of China: Mao 1935-
  Republic of China: Chiang 1927-, Gimo
  Cuba: Castro 1959-, Fidel 1959-, Castroism, Castroist
  Egypt: Nasser, Nasr 1952-1970, Sadat
  Indonesia: Sukarno
  Iran: Shah 1925-1979
  Libya: Qadhafi
  Yugoslavia: Tito
  East Germany: Ulbricht

speaker: we our us ours ourselves
audience: you your yours

# After a name: "Soviet pressure", "Egypt might attack".
acts: >
  aggress* attack* threat* pressure* invasion invade* invading intervention intervene* subver* expansion* domination
  penetration infiltration propaganda harass* provocat* buildup build ambitions designs intentions intention intends
  objectives aims capabilit* missile* offensive* incursion* encroach* menace violation* hostil* takeover influence
  imperialis* advance* moves move action* tactics blockade bombing* shelling raid* exploit* seiz* conquest ultimatum
  inspired backed supported controlled dominated
# Before a name: "against Berlin", "the defense of Formosa".
suffers: >
  against defend* defense defence protect* security assist* aid help support* commitment* survival independence
  integrity sovereignty loss fall save strengthen* reassure* abandon* invasion invade* overrun encircle* weaken*
# After a name: "Bonn is uneasy".
fears: >
  fear* afraid worr* concern* anxi* alarm* apprehens* uneas* disturbed nervous* suspici* suspect* distrust* mistrust*
  accus* charge* complain* claim* alleg* protest* believe* feel* felt regard* view* see sees preoccup* frighten*

# Anywhere in a sentence.
topics:
  alarm: >
    threat* danger* fear* menac* peril* aggress* attack* hostil* subver* invasion invade* risk* alarm* pressure*
    provocat* enemy enemies harass* infiltrat* undermin* vulnerab* deter deterr* domination penetration takeover
  nuclear: >
    nuclear atomic thermonuclear hydrogen missile* icbm* irbm* mrbm* slbm* abm* mirv* warhead* megaton* fallout
    fissionable plutonium uranium reactor* prolifer* ballistic minuteman polaris
  military: >
    war wars military troop* forces army armies naval navy fleet attack* aircraft bomb* artillery division* tank* arms
    armed invasion hostilities fighting blockade weapon* battalion* combat
  subversion: >
    subver* infiltrat* coup* revolt* revolution* terror* espionage spy spies propaganda overthrow* insurg* sabotage
    riot* uprising* agitat* plot* conspir* assassin* unrest clandestine
  economic: >
    economic* economy trade embargo* oil boycott* credit* loan* export* import imports tariff* market* price* financ*
    commerc* dollar*
  enemy: enemy enemies adversar* opponent* aggressor*
  they: they their them
  speech: said stated replied added told asked warned remarked observed noted continued commented emphasized stressed
