# Actors other than states, and the rules that choose among actors. Entries are written as in states.yaml, with no code.

bloc:
  NATO: North Atlantic Treaty Organization, North Atlantic Alliance, Atlantic Alliance, Atlantic alliance, North Atlantic Council, North Atlantic Treaty, Atlantic Pact, NAC 1950-
  Warsaw Pact: Warsaw pact, Warsaw Treaty
  Communist bloc: Communist Bloc, communist bloc, Commie bloc, Soviet bloc, Soviet Bloc, Sov bloc, Sovbloc, SovBloc, Sino-Soviet bloc, Sino-Soviet Bloc, Eastern bloc, Eastern Bloc, East bloc, East Bloc, Bloc 1947-, the bloc 1947-, Communist world, Communist World, Communist camp, socialist camp, Socialist camp, socialist countries, Socialist countries, socialist states, Communist countries, Communist states, Communist nations, Communist powers, Soviet satellites, Soviet orbit, Iron Curtain countries
  West: Western 1946-, Western powers, Western Powers, western powers, Western allies, Western Allies, Western alliance, Western Alliance, Western Governments, Western Foreign Ministers, Western World, free world, Free World
  Non-aligned: non-aligned, nonaligned, Non-Aligned, Afro-Asian bloc, Third World, third world
  Arab states: Arab States, Arab 1945-, Arabs 1945-, Arab League
  European Community: European Communities, European Economic Community, EEC, EC 1967-, European Union 1993-, EU 1993-, Common Market, European Coal and Steel Community, ECSC, EURATOM, Euratom
  SEATO: Southeast Asia Treaty Organization, Manila Pact
  CENTO: Baghdad Pact, Central Treaty Organization
  ANZUS: ""
  ASEAN: ""
  OAS: Organization of American States
  OAU: Organization of African Unity
  OPEC: ""
  Comecon: CEMA, CMEA
  Axis: ""
  Allies: Allied 1914-1945, Entente 1907-1920
  Central Powers: Central Empires, Central powers, central powers, Teutonic 1914-1918
  League of Nations: League of nations, League 1919-1939
  United Nations: UN, UNO, UNGA, UNSC

# These employ correspondents, but are not counted as mentions.
organization:
  World Bank: International Bank for Reconstruction and Development, IBRD
  International Monetary Fund: IMF

# The years in which an actor's own name means it. Any other actor's always does.
own_name:
  Georgia: 1991-
  Jordan: 1946-
  Israel: 1948-
  Chad: 1958-
  Guinea: 1957-
  Niger: 1958-
  Azerbaijan: 1991-
  Macedonia: 1991-
  Hawaii: -1898
  Danzig: 1919-1939
  Hanover: -1871
  Bavaria: -1871
  Baden: -1871
  Saxony: -1871
  Württemberg: -1871
  Modena: -1861
  Parma: -1861
  Tuscany: -1861
  West: 1946-
  Axis: 1936-
  Allies: 1914-1945

# Whom an actor's names stand for in other years. Between 1949 and 1971 a bare "China" stays an actor of its own,
# as do "Germany", "Korea" and "Vietnam" while divided: the word does not say which half is meant.
eras:
  Russia: Soviet Union 1918-1991
  Soviet Union: Russia -1917, Russia 1992-
  China: Republic of China 1912-1948, People's Republic of China 1972-
  Prussia: Germany 1871-
  West Germany: Germany 1991-
  Austria: Austria-Hungary -1918
  Hungary: Austria-Hungary -1917
  Serbia: Yugoslavia 1918-2005
  Yugoslavia: Serbia -1917, Serbia 2006-
  Czechoslovakia: Czech Republic 1993-
  Ceylon: Sri Lanka 1972-
  Rhodesia: Zimbabwe 1980-
  Zimbabwe: Rhodesia -1979
  North Vietnam: Vietnam 1976-

# In an official's title, a divided country means the government that Washington dealt with.
recognized:
  China: Republic of China 1949-1971
  Germany: West Germany 1949-1989
  Korea: South Korea 1948-
  Vietnam: South Vietnam 1954-1975

# Phrases that hold an actor's name and mean something else.
not_actors: >
  Latin America, Latin American, South America, South American, Central America, Central American, North America,
  North American, Spanish America, Inter-American, inter-American, Pan American, pan-American, American Republics,
  American republics, American Republic, American States, American states, American continent, American Continent,
  Indian Ocean, West Indian, West India, East Indian, East India, American Indian, China Sea, Sea of Japan, Japan Sea,
  Indo-China, Indo China, Indo-Chinese, Cochin China, Taiwan Strait, Taiwan Straits, Formosa Strait, Formosa Straits,
  New Mexico, Gulf of Mexico, New England, New Guinea, New London, Jordan River, River Jordan, Jordan Valley,
  Jordan waters, Pathet Lao, Lao Dong, Inner Mongolia, Northern Ireland, Persian Gulf, English Channel, Lake Chad,
  George Washington, Washington Post, Washington Star, Washington Territory, West Bank, Key West, Far West, Middle West,
  North West, South West, Colombo Plan, Salvador Allende, Santiago de Cuba, Bay of Bengal, East Prussia, Arab bloc,
  WEST BERLIN, WEST BERLINERS, WEST EUROPE, WEST EUROPEAN, WESTERN EUROPE, WESTERN EUROPEAN, WESTERN HEMISPHERE,
  American Samoa, Ho Chi Minh, Cu Chi, Treaty of Washington, treaty of Washington, Treaty of Paris, treaty of Paris,
  Declaration of Paris, declaration of Paris, Declaration of London, Treaty of London, Treaty of Rome, Rome Treaty,
  Hague Convention, Hague convention, Hague Conference, Hague Tribunal, Hague Court, Hague tribunal

# A name after one of these is a person's, as in "Mr. Holland".
before_surname: Mr Mrs Messrs Dr Senator Secretary Admiral Captain Colonel Lord Sir Miss Minister President
surnames: Holland French English West Jordan London Washington Paris Pak Chi Ireland Israel England Finn Lima Salvador Porte
# These mean a language after "in" or "into" at the end of a clause, and beside the words of the next lists.
languages: English French German Spanish Russian Chinese Japanese Italian Portuguese Turkish Polish Greek Persian Korean
before_language: speak speaks spoke spoken speaking learn
after_language: language languages translation translations text texts version speaking

# In a cable that is all capitals, "US" after one of these is the pronoun, unless one of the next list follows.
before_pronoun: >
  TO FOR WITH OF ON BY FROM UPON AGAINST BETWEEN AMONG BEFORE TOWARD TOWARDS LET TELL TELLS TOLD TELLING GIVE GIVES GAVE
  GIVEN GIVING ASK ASKS ASKED HELP HELPED INFORM INFORMED ADVISE ADVISED ASSURE ASSURED KEEP LEAVE LEAVES LEFT ENABLE
  ALLOW PERMIT REMIND REMINDED SEND SENT SHOW SHOWED JOIN PUT PROVIDE URGE URGED LEAD LEADS LED WANT WANTS WANTED
after_country: >
  GOVERNMENT GOVT SIDE FORCE FORCES TROOPS POLICY POLICIES POSITION INTERESTS AIRCRAFT MILITARY NAVAL OFFICIALS CITIZENS
  NATIONALS AID ASSISTANCE SUPPORT RELATIONS PROPOSAL DELEGATION EMBASSY AMBASSADOR BASES IMPERIALISM
