# The names of states and blocs, as cables write them. Each actor's own name counts too.
# After a semicolon come capitals that stand for a government. Case matters, though ALL CAPITALS always match.
# Stops, hyphens and possessives are ignored, so "USSR" covers "U.S.S.R.'s".
# A bare "China", "Germany", "Korea" or "Vietnam" is an actor of its own: the word does not say which half is meant.

state:
  United States: US, USA, USG, America, American, Americans, United States of America; Washington
  Soviet Union: Soviet, Soviets, Sov, Sovs, USSR, SovUnion, SovGov, Russia, Russian, Russians, Russo, Union of Soviet Socialist Republics; Moscow, Kremlin
  United Kingdom: UK, Britain, Great Britain, British, Brits, England, Anglo, HMG; London, Whitehall
  France: French, Franco; Paris, Quai d'Orsay
  Germany: German, Germans
  West Germany: West German, West Germans, Western Germany, FRG, FedRep, Fed Rep, FedGov, GFR, Federal Republic, Federal Republic of Germany, German Federal Republic, Federal German; Bonn
  East Germany: East German, East Germans, Eastern Germany, GDR, DDR, German Democratic Republic, Soviet Zone, Soviet zone, Soviet Zone of Germany, SovZone, Sovzone, East Zone; Pankow
  China: Chinese, Sino
  People's Republic of China: PRC, CPR, ChiCom, ChiComs, Chicom, Chicoms, Chi Com, Chi Coms, ChiCommie, ChiCommies, Chinese Communist, Chinese Communists, Chinese communist, Chinese communists, Communist China, Communist Chinese, Red China, Red Chinese, Mainland China, mainland China, Chinese People's Republic; Peiping, Peking, Beijing
  Republic of China: GRC, ROC, ChiNat, ChiNats, Chinat, Chinats, Chinese Nationalist, Chinese Nationalists, Nationalist China, Nationalist Chinese, Free China, Taiwan, Formosa; Taipei
  Korea: Korean, Koreans
  North Korea: North Korean, North Koreans, north Korea, north Korean, DPRK, NK, Democratic People's Republic of Korea; Pyongyang
  South Korea: South Korean, South Koreans, south Korea, south Korean, ROK, ROKs, ROKG, Republic of Korea; Seoul
  Vietnam: Viet Nam, Vietnamese
  North Vietnam: North Viet Nam, North Vietnamese, DRV, DRVN, NVN, Democratic Republic of Vietnam, Democratic Republic of Viet Nam; Hanoi
  South Vietnam: South Viet Nam, South Vietnamese, GVN, SVN, RVN, Republic of Vietnam, Republic of Viet Nam; Saigon
  Cuba: Cuban, Cubans; Havana, Habana
  Japan: Japanese, Japs; Tokyo
  Afghanistan: Afghan, Afghans
  Albania: Albanian, Albanians
  Algeria: Algerian, Algerians
  Angola: Angolan, Angolans
  Argentina: Argentine, Argentines, Argentinian
  Australia: Australian, Australians; Canberra
  Austria: Austrian, Austrians
  Austria-Hungary: Austro-Hungarian
  Bahrain: Bahrein, Bahraini
  Bangladesh: Bangladeshi
  Belgium: Belgian, Belgians
  Bolivia: Bolivian, Bolivians
  Botswana: ""
  Brazil: Brazilian, Brazilians
  Bulgaria: Bulgarian, Bulgarians
  Burma: Burmese; Rangoon
  Burundi: ""
  Cambodia: Cambodian, Cambodians, Kampuchea, Khmer Republic, RKG, GKR; Phnom Penh
  Cameroon: Cameroun
  Canada: Canadian, Canadians; Ottawa
  Ceylon: Ceylonese, Sri Lanka
  Chad: Chadian
  Chile: Chilean, Chileans
  Colombia: Colombian, Colombians
  Congo: Congolese, Zaire, Zairian
  Costa Rica: Costa Rican, Costa Ricans
  Cyprus: Cypriot, Cypriots
  Czechoslovakia: Czech, Czechs, Czechoslovak, Czechoslovakian, CSSR; Prague
  Denmark: Danish, Danes
  Dominican Republic: Dominican, Dominicans, GODR
  Ecuador: Ecuadoran, Ecuadorean, Ecuadorian
  Egypt: Egyptian, Egyptians, UAR, UARG, United Arab Republic; Cairo
  El Salvador: Salvadoran, Salvadorans
  Estonia: Estonian
  Ethiopia: Ethiopian, Ethiopians, IEG
  Finland: Finnish, Finns
  Gabon: Gabonese
  Ghana: Ghanaian, Ghanaians
  Greece: Greek, Greeks; Athens
  Grenada: Grenadian
  Guatemala: Guatemalan, Guatemalans
  Guinea: Guinean, Guineans
  Guyana: Guyanese, British Guiana
  Haiti: Haitian, Haitians
  Honduras: Honduran, Hondurans
  Hungary: Hungarian, Hungarians; Budapest
  Iceland: Icelandic
  India: Indian, Indians; New Delhi, Delhi
  Indonesia: Indonesian, Indonesians, Indos; Djakarta, Jakarta
  Iran: Iranian, Iranians, Persia; Tehran, Teheran
  Iraq: Iraqi, Iraqis; Baghdad
  Ireland: Irish
  Israel: Israeli, Israelis; Tel Aviv
  Italy: Italian, Italians; Rome
  Ivory Coast: ""
  Jamaica: Jamaican
  Jordan: Jordanian, Jordanians, Transjordan, HKJ; Amman
  Kenya: Kenyan, Kenyans
  Kuwait: Kuwaiti, Kuwaitis
  Laos: Lao, Laotian, Laotians, RLG; Vientiane
  Latvia: Latvian
  Lebanon: Lebanese
  Liberia: Liberian, Liberians
  Libya: Libyan, Libyans
  Lithuania: Lithuanian
  Luxembourg: Luxemburg
  Madagascar: Malagasy
  Malaysia: Malaysian, Malaysians, Malaya, Malayan
  Mali: Malian
  Malta: Maltese
  Mauritania: Mauritanian
  Mexico: Mexican, Mexicans
  Mongolia: Mongolian, Mongolians, Outer Mongolia, MPR
  Morocco: Moroccan, Moroccans
  Mozambique: Mozambican
  Nepal: Nepalese
  Netherlands: Dutch, Holland
  New Zealand: New Zealanders
  Nicaragua: Nicaraguan, Nicaraguans
  Niger: ""
  Nigeria: Nigerian, Nigerians
  Norway: Norwegian, Norwegians
  Oman: Omani
  Pakistan: Pakistani, Pakistanis, Pak, Paks; Rawalpindi, Islamabad
  Panama: Panamanian, Panamanians
  Paraguay: Paraguayan
  Peru: Peruvian, Peruvians
  Philippines: Philippine, Filipino, Filipinos
  Poland: Polish, Poles; Warsaw
  Portugal: Portuguese; Lisbon
  Prussia: Prussian
  Qatar: Qatari
  Rhodesia: Rhodesian, Rhodesians, Zimbabwe
  Romania: Romanian, Romanians, Rumania, Rumanian, Rumanians, Roumania; Bucharest
  Rwanda: Rwandan
  Saudi Arabia: Saudi, Saudis, Saudi Arabian
  Senegal: Senegalese
  Singapore: ""
  Somalia: Somali, Somalis
  South Africa: South African, South Africans; Pretoria
  South Yemen: PDRY
  Spain: Spanish, Spaniards; Madrid
  Sudan: Sudanese
  Sweden: Swedish, Swedes
  Switzerland: Swiss
  Syria: Syrian, Syrians, SARG; Damascus
  Tanzania: Tanzanian, Tanganyika
  Thailand: Thai, Thais, Siam, RTG; Bangkok
  Tunisia: Tunisian, Tunisians
  Turkey: Turkish, Turk, Turks, Ottoman; Ankara
  Uganda: Ugandan
  United Arab Emirates: UAE
  Uruguay: Uruguayan
  Vatican: Holy See
  Venezuela: Venezuelan, Venezuelans
  Yemen: Yemeni, Yemenis, YAR
  Yugoslavia: Yugoslav, Yugoslavs, Yugoslavian, Jugoslavia, Yugos; Belgrade
  Zambia: Zambian

bloc:
  NATO: North Atlantic Treaty Organization, North Atlantic Alliance, Atlantic Alliance, Atlantic alliance, North Atlantic Council
  Warsaw Pact: Warsaw pact, Warsaw Treaty
  Communist bloc: Communist Bloc, communist bloc, Soviet bloc, Soviet Bloc, Sov bloc, Sovbloc, SovBloc, Sino-Soviet bloc, Sino-Soviet Bloc, Eastern bloc, Eastern Bloc, East bloc, East Bloc, Bloc, Communist world, Communist World, Communist camp, socialist camp, Socialist camp, socialist countries, Socialist countries, Communist countries, Communist powers, Soviet satellites
  West: Western powers, Western Powers, Western allies, Western Allies, Western alliance, Western Alliance, Western bloc, Western world, Western countries, free world, Free World
  Non-aligned: non-aligned, nonaligned, Non-Aligned, Afro-Asian bloc, Third World, third world
  Arab states: Arab States, Arabs, Arab League, Arab world, Arab countries
  European Community: European Communities, European Economic Community, EEC, EC, Common Market
  SEATO: Southeast Asia Treaty Organization, Manila Pact
  CENTO: Baghdad Pact, Central Treaty Organization
  ANZUS: ""
  ASEAN: ""
  OAS: Organization of American States
  OAU: Organization of African Unity
  OPEC: ""
  Comecon: CEMA, CMEA
  Axis: ""

# These employ correspondents, but are not counted as mentions.
organization:
  United Nations: UN
  World Bank: International Bank for Reconstruction and Development, IBRD
  International Monetary Fund: IMF

# Phrases that hold a name above and mean something else.
not_actors: >
  Latin America, Latin American, Latin Americans, South America, South American, Central America, Central American,
  North America, North American, Inter-American, inter-American, Pan American, American Republics, American republics,
  American States, Indian Ocean, China Sea, Sea of Japan, Indo-China, Taiwan Strait, Taiwan Straits, Formosa Strait,
  Formosa Straits, New Mexico, New England, New Guinea, Jordan River, Jordan Valley, Pathet Lao, Inner Mongolia,
  Northern Ireland, General Franco, Generalissimo Franco, George Washington, Washington Post, Key West, Far West, WEST BERLIN, WEST BERLINERS,
  WEST EUROPE, WEST EUROPEAN

# In a cable that is all capitals, "US" after one of these is the pronoun, unless one of the next list follows.
before_pronoun: >
  TO FOR WITH OF ON BY FROM UPON AGAINST BETWEEN AMONG BEFORE TOWARD TOWARDS LET TELL TELLS TOLD TELLING GIVE GIVES GAVE
  GIVEN GIVING ASK ASKS ASKED HELP HELPED INFORM INFORMED ADVISE ADVISED ASSURE ASSURED KEEP LEAVE LEAVES LEFT ENABLE
  ALLOW PERMIT REMIND REMINDED SEND SENT SHOW SHOWED JOIN PUT PROVIDE URGE URGED LEAD LEADS LED WANT WANTS WANTED
after_country: >
  GOVERNMENT GOVT SIDE FORCE FORCES TROOPS POLICY POLICIES POSITION INTERESTS AIRCRAFT MILITARY NAVAL OFFICIALS CITIZENS
  NATIONALS AID ASSISTANCE SUPPORT RELATIONS PROPOSAL DELEGATION EMBASSY AMBASSADOR BASES IMPERIALISM
