# Each state as: codes; names; capitals. Its own name counts too, and so does the plural of a name in -an or -i.
# Years after an entry limit it: "Nanking 1928-1949", "Holland -1953". A code holds only in the years that
# cow-states.csv gives it (Correlates of War Project, State System Membership List, v2016).
# Case matters, though ALL CAPITALS always match. Stops after initials, hyphens and possessives are ignored, so "USSR"
# covers "U.S.S.R.'s". actors.yaml says which of these names stand for another state in some years.

# The Americas
United States: 2; US, USA, USG, America, American, United States of America, United States of North America, Etats Unis, États Unis; Washington
Confederate States: ; Confederate 1861-1875, Confederates 1861-1875, Confederacy 1861-1875, Southern Confederacy, confederate 1861-1865, confederates 1861-1865, Confederate States of America
Canada: 20; Canadian; Ottawa
Bahamas: 31; Bahamian; Nassau 1973-
Cuba: 40; Cuban; Havana, Habana
Haiti: 41; Haitian, Hayti, Haytian, Haytien, Haitien; Port au Prince
Dominican Republic: 42; Dominican, GODR, Santo Domingo, San Domingo, St. Domingo; Ciudad Trujillo
Jamaica: 51; Jamaican; Kingston 1962-
Trinidad and Tobago: 52; Trinidad, Trinidadian; Port of Spain
Barbados: 53; Barbadian, Barbadoes; Bridgetown
Dominica: 54; ; Roseau
Grenada: 55; Grenadian
St. Lucia: 56; Saint Lucia; Castries 1979-
St. Vincent and the Grenadines: 57; St. Vincent 1979-, Saint Vincent and the Grenadines; Kingstown 1979-
Antigua and Barbuda: 58; Antigua, Antiguan
St. Kitts and Nevis: 60; St. Kitts, Saint Kitts and Nevis; Basseterre
Mexico: 70; Mexican, Mex, United Mexican States, United States of Mexico
Belize: 80; Belizean, British Honduras; Belmopan
Guatemala: 90; Guatemalan, Guat
Honduras: 91; Honduran, Honduranean, Hondurean; Tegucigalpa
El Salvador: 92; Salvador, Salvadoran, Salvadorean, Salvadorian; San Salvador
Nicaragua: 93; Nicaraguan; Managua
Costa Rica: 94; Costa Rican, GOCR; San José, San Jose
Panama: 95; Panamanian, Panaman, Panamá
Colombia: 100; Colombian, New Granada, New Granadian, United States of Colombia; Bogotá, Bogota
Venezuela: 101; Venezuelan, United States of Venezuela; Caracas
Guyana: 110; Guyanese, British Guiana
Suriname: 115; Surinam, Surinamese, Dutch Guiana; Paramaribo
Ecuador: 130; Ecuadoran, Ecuadorean, Ecuadorian, Equador; Quito
Peru: 135; Peruvian; Lima
Brazil: 140; Brazilian, United States of Brazil; Rio de Janeiro -1960, Brasilia, Brasília, Itamaraty
Bolivia: 145; Bolivian; La Paz
Paraguay: 150; Paraguayan; Asunción, Asuncion
Chile: 155; Chilean, Chili, Chilian; Santiago
Argentina: 160; Argentine, Argentines, Argentinian, Argentinean, Arg; Buenos Aires, Buenos Ayres
Uruguay: 165; Uruguayan; Montevideo

# Europe
United Kingdom: 200; UK, UKG, Britain, Great Britain, British, Br 1940-, Brit, Brits, Britannic, Britons, England, English, Englishman, Englishmen, Anglo, HMG, Her Majesty's Government, Her Majesty's government, her Majesty's government, her Majesty's Government, His Majesty's Government 1902-1951, Grande Bretagne, Angleterre; London, Whitehall, Downing Street
Ireland: 205; Irish, Eire, Irish Free State; Dublin 1922-
Netherlands: 210; Dutch, Holland -1953, Netherland, Neth, Neths; Hague
Belgium: 211; Belgian, Belg, Belgo; Brussels
Luxembourg: 212; Luxemburg, Lux
France: 220; French, Franco-, Fr 1940-, Frenchman, Frenchmen; Paris, Quai d'Orsay, Vichy 1940-1944
Monaco: 221; Monegasque
Liechtenstein: 223; ; Vaduz
Switzerland: 225; Swiss, Helvetic; Bern, Berne
Spain: 230; Spanish, Spaniard, Spaniards, Hispano; Madrid
Andorra: 232; Andorran
Portugal: 235; Portuguese, Luso; Lisbon
Hanover: 240; Hanoverian
Bavaria: 245; Bavarian; Munich -1871
Prussia: 255 -1870; Prussian, North Germany -1871, North German -1871; Berlin -1870
Germany: 255 1871-; German, Germano, Ger, Gers, Reich, Nazi, Nazis; Berlin 1871-1945, Wilhelmstrasse
West Germany: 260; West German, Western Germany, Western German, West Ger, FRG, FedRep, Fed Rep, Fedrep, FedGov, GFR, Federal Republic 1949-1990, Federal Republic of Germany, German Federal Republic, Federal German, Governing Mayor 1949-, Mayor of Berlin 1949-, Mayor of West Berlin; Bonn 1949-
East Germany: 265; East German, Eastern Germany, Eastern German, East Ger, GDR, DDR, German Democratic Republic, Soviet Zone, Soviet zone, Soviet Zone of Germany, SovZone, Sovzone, East Zone; Pankow
Baden: 267; ; Carlsruhe -1871
Saxony: 269; ; Dresden -1867
Württemberg: 271; Wurtemberg, Würtemberg, Wurttemberg, Wuerttemberg; Stuttgart -1871
Hesse-Kassel: 273; Hesse-Cassel, Electoral Hesse
Hesse-Darmstadt: 275; Hesse -1871, Grand Duchy of Hesse; Darmstadt -1867
Mecklenburg-Schwerin: 280; Mecklenburg -1871
Poland: 290; Polish, Poles; Warsaw
Danzig: ; Free City of Danzig
Austria-Hungary: 300; Austro-Hungarian, Austria-Hungarian, Austro-Hungary, Dual Monarchy
Austria: 305; Austrian, Austro; Vienna
Hungary: 310; Hungarian; Budapest
Czechoslovakia: 315; Czech, Czechs, Czecho, Czechoslovak, Czechoslovaks, Czecho-Slovak, Czecho-Slovaks, Czecho-Slovakia, Czechoslovakian, CSSR; Prague, Praha
Czech Republic: 316; Czechia
Slovakia: 317; Slovak 1993-; Bratislava 1993-
Italy: 325; Italian, Italo, Ital, Itals, Sardinia -1861, Sardinian -1861; Rome 1871-, Turin -1864, Florence 1865-1870
Papal States: 327; Pontifical States, Papal -1870, papal -1870, Pontifical -1870; Rome -1870
Vatican: ; Holy See
Two Sicilies: 329; Neapolitan -1861; Naples -1860
San Marino: 331
Modena: 332
Parma: 335
Tuscany: 337; Tuscan
Malta: 338; Maltese; Valletta
Albania: 339; Albanian; Tirana
Montenegro: 341; Montenegrin; Cetinje, Cettinje, Podgorica
Macedonia: 343; Macedonian 1991-, North Macedonia 1991-; Skopje 1991-
Croatia: 344; Croatian; Zagreb 1991-
Serbia: 345 -1917, 345 2006-; Serbian, Servia, Servian, Serb, Serbs, Serbo
Yugoslavia: 345 1918-2005; Yugoslav, Yugoslavs, Yugoslavian, Jugoslavia, Jugoslav, Jugoslavs, Jugo-Slav, Jugo-Slavs, Jugo-Slavia, Yugo, Yugos, Serb-Croat-Slovene, Federal Republic of Yugoslavia; Belgrade
Bosnia and Herzegovina: 346; Bosnia, Bosnian; Sarajevo 1992-
Kosovo: 347; Kosovar; Pristina
Slovenia: 349; Slovenian; Ljubljana 1991-
Greece: 350; Greek, Greeks, Hellenic, Greco, Graeco, Grk; Athens
Cyprus: 352; Cypriot, Cypriots, Greek Cypriot, Greek Cypriots, Turkish Cypriot, Turkish Cypriots, Turk Cypriot, Turk Cypriots; Nicosia
Bulgaria: 355; Bulgarian, Bulgars; Sofia
Moldova: 359; Moldovan; Chisinau
Romania: 360; Romanian, Rumania, Rumanian, Roumania, Roumanian; Bucharest
Russia: 365 -1917, 365 1992-; Russian, Russo, Russian Federation, Muscovite; St. Petersburg, Petrograd -1918
Soviet Union: 365 1918-1991; Soviet, Soviets, Sov, Sovs, USSR, SovUnion, SovGov, SovGovt, Soviet Russia, Union of Soviet Socialist Republics, Bolshevik 1917-1924, Bolsheviks 1917-1924, Bolsheviki 1917-1924; Moscow 1918-, Kremlin
Estonia: 366; Estonian, Esthonia, Esthonian; Tallinn, Reval 1918-
Latvia: 367; Latvian, Lettish; Riga 1918-
Lithuania: 368; Lithuanian; Kaunas, Kovno 1918-, Vilnius
Ukraine: 369; Ukrainian; Kiev 1991-, Kyiv
Belarus: 370; Belarusian, Byelorussia, Byelorussian; Minsk 1991-
Armenia: 371; Armenian 1918-; Yerevan
Georgia: 372; Georgian 1991-; Tbilisi 1991-
Azerbaijan: 373; Azerbaijani 1991-; Baku 1991-
Finland: 375; Finnish, Finn -1945, Finns, Finno; Helsinki, Helsingfors
Sweden: 380; Swedish, Swede, Swedes; Stockholm
Norway: 385; Norwegian; Oslo, Christiania
Denmark: 390; Danish, Danes, Dano; Copenhagen
Iceland: 395; Icelandic, Icelanders; Reykjavik, Reykjavík

# Africa
Cape Verde: 402; Cape Verdean, Cabo Verde; Praia
São Tomé and Príncipe: 403; Sao Tome, São Tomé
Guinea-Bissau: 404; Portuguese Guinea; Bissau
Equatorial Guinea: 411; Spanish Guinea; Malabo
Gambia: 420; Gambian; Banjul
Mali: 432; Malian; Bamako
Senegal: 433; Senegalese; Dakar 1960-
Benin: 434; Dahomey, Dahomean, Beninese; Cotonou
Mauritania: 435; Mauritanian, GIRM; Nouakchott
Niger: 436; Nigerien; Niamey
Ivory Coast: 437; Ivorian, Ivoirian, Côte d'Ivoire; Abidjan
Guinea: 438; Guinean; Conakry
Burkina Faso: 439; Upper Volta, Voltan; Ouagadougou
Liberia: 450; Liberian; Monrovia
Sierra Leone: 451; Sierra Leonean; Freetown 1961-
Ghana: 452; Ghanaian, Ghanian, Gold Coast; Accra
Togo: 461; Togolese; Lomé, Lome 1960-
Cameroon: 471; Cameroun, Cameroonian; Yaoundé, Yaounde
Nigeria: 475; Nigerian, FMG 1966-, Federal Republic of Nigeria; Lagos 1960-
Biafra: ; Biafran
Gabon: 481; Gabonese; Libreville
Central African Republic: 482; Central African Empire; Bangui
Chad: 483; Chadian; Fort Lamy, Ndjamena, N'Djamena
Congo-Brazzaville: 484; Congo (Brazzaville), People's Republic of the Congo, Republic of the Congo 1992-; Brazzaville 1960-
Congo: 490; Congolese, Kongo, Belgian Congo, Democratic Republic of the Congo, DRC 1997-, Zaire, Zairian, Zairean, GDRC; Leopoldville, Léopoldville, Kinshasa
Uganda: 500; Ugandan; Kampala
Kenya: 501; Kenyan; Nairobi
Tanzania: 510; Tanzanian, Tanganyika, Tanganyikan, TanGov; Dar es Salaam, Dar-es-Salaam
Zanzibar: 511; Zanzibari
Burundi: 516; Burundian; Bujumbura
Rwanda: 517; Rwandan; Kigali
Somalia: 520; Somali, GSDR; Mogadiscio, Mogadishu
Djibouti: 522; French Somaliland
Ethiopia: 530; Ethiopian, Abyssinia, Abyssinian, IEG, EPMG; Addis Ababa, Addis
Eritrea: 531; Eritrean; Asmara 1993-
Angola: 540; Angolan; Luanda 1975-
Mozambique: 541; Mozambican; Maputo
Zambia: 551; Zambian, Northern Rhodesia, GRZ; Lusaka
Rhodesia: 552 -1979; Rhodesian, Southern Rhodesia; Salisbury 1965-1982
Zimbabwe: 552 1980-; Zimbabwean; Harare
Malawi: 553; Malawian, Nyasaland; Lilongwe
South Africa: 560; South African, SAG 1976-; Pretoria 1910-
Transvaal: ; South African Republic -1902, Boer, Boers; Pretoria -1902
Orange Free State: ""
Namibia: 565; Namibian, South West Africa, Southwest Africa; Windhoek 1990-
Lesotho: 570; Basutoland; Maseru
Botswana: 571; Bechuanaland; Gaborone
Swaziland: 572; Swazi, Eswatini; Mbabane
Madagascar: 580; Malagasy; Tananarive, Antananarivo
Comoros: 581; Comoro, Comorian; Moroni
Mauritius: 590; Mauritian; Port Louis 1968-
Seychelles: 591; Seychellois

# North Africa and the Middle East
Morocco: 600; Moroccan, Moorish, Shereefian, Sherifian; Rabat
Algeria: 615; Algerian; Algiers 1962-
Tunisia: 616; Tunisian; Tunis
Libya: 620; Libyan, LARG; Tripoli 1951-
Sudan: 625; Sudanese, Soudan; Khartoum
South Sudan: 626; South Sudanese; Juba 2011-
Iran: 630; Iranian, Persia, Persian; Tehran, Teheran
Turkey: 640; Türkiye, Turkish, Turk, Turks, Turco, Turko, Ottoman, Porte, Sublime Porte; Ankara, Angora 1920-, Constantinople -1922
Iraq: 645; Iraqi, Irak; Baghdad 1920-, Bagdad 1920-
Egypt: 651; Egyptian, UAR, UARG, GUAR, United Arab Republic; Cairo
Syria: 652; Syrian, Syrian Arab Republic, SARG; Damascus 1920-
Lebanon: 660; Lebanese; Beirut 1920-
Jordan: 663; Jordanian, Transjordan, Trans-Jordan, Transjordanian, HKJ; Amman
Israel: 666; Israeli; Tel Aviv
Saudi Arabia: 670; Saudi, Saudi Arabian, Saudi Arab, SAG -1975, Hejaz, Hedjaz, Nejd; Riyadh, Jidda 1927-
Yemen: 678 -1989, 679 1990-; Yemeni, Yemenite, YAR, YARG, North Yemen, Yemen Arab Republic; Sanaa, Sana
South Yemen: 680; South Yemeni, Southern Yemen, PDRY, PRSY, People's Democratic Republic of Yemen; Aden 1967-1990
Kuwait: 690; Kuwaiti
Bahrain: 692; Bahrein, Bahraini; Manama
Qatar: 694; Qatari; Doha
United Arab Emirates: 696; UAE, Trucial States; Abu Dhabi 1971-
Oman: 698; Omani; Muscat

# Asia and the Pacific
Afghanistan: 700; Afghan, RGA; Kabul
Turkmenistan: 701; Turkmen; Ashgabat
Tajikistan: 702; Tajik; Dushanbe
Kyrgyzstan: 703; Kyrgyz; Bishkek
Uzbekistan: 704; Uzbek; Tashkent 1991-
Kazakhstan: 705; Kazakh; Astana
China: 710 -1911; Chinese, Sino, Chino, Chinaman, Chinamen, Chi 1945-; Peking -1928, Pekin -1928
People's Republic of China: 710 1949-; PRC, CPR, ChiCom, ChiComs, Chicom, Chicoms, Chi Com, Chi Coms, ChiCommie, ChiCommies, Chi Commie, Chi Commies, Chinese Commie, Chinese Commies, Chi Communist, Chi Communists, Commie China, Chinese Communist, Chinese Communists, Chinese communist, Chinese communists, Communist China, Communist Chinese, Red China, Red Chinese, Chinese Reds, Mainland China, mainland China, Chinese People's Republic, Peoples Republic of China, Sino 1950-; Peiping 1949-, Peking 1949-, Beijing
Republic of China: 710 1912-1948, 713 1949-; GRC, ROC, ChiNat, ChiNats, Chinat, Chinats, Chinese Nationalist, Chinese Nationalists, Nationalist China, Nationalist Chinese, Nationalist Government 1927-, Free China, Taiwan 1949-, Formosa 1949-; Taipei 1949-, Nanking 1927-1949, Chungking 1938-1946
Manchukuo: ; Manchoukuo; Hsinking
Tibet: ; Tibetan, Thibet; Lhasa
Mongolia: 712; Mongolian, Outer Mongolia, MPR; Ulan Bator
Korea: 730; Korean, Corea, Corean; Seoul -1910
North Korea: 731; North Korean, north Korea, north Korean, DPRK, NK, NKs, Democratic People's Republic of Korea; Pyongyang 1945-
South Korea: 732; South Korean, south Korea, south Korean, ROK, ROKs, ROKG, Republic of Korea; Seoul 1945-
Japan: 740; Japanese, Jap, Japs, Nippon; Tokyo, Tokio, Yedo, Yeddo
India: 750; Indian 1914-, Indo-, British India; New Delhi, Delhi
Bhutan: 760; Bhutanese; Thimphu
Pakistan: 770; Pakistani, Pak, Paks; Karachi 1947-1959, Rawalpindi, Islamabad
Bangladesh: 771; Bangladeshi, Bangla Desh, BDG; Dacca 1972-, Dhaka
Burma: 775; Burmese, Burmah, Myanmar, GUB; Rangoon
Ceylon: 780 -1971; Ceylonese; Colombo
Sri Lanka: 780 1972-; Sri Lankan, GSL
Maldives: 781; Maldive, Maldivian
Nepal: 790; Nepalese, Nepali; Kathmandu, Katmandu
Thailand: 800; Thai, Siam, Siamese, RTG; Bangkok
Cambodia: 811; Cambodian, Kampuchea, Kampuchean, Khmer Republic, RKG, GKR; Phnom Penh
Laos: 812; Lao, Laotian, RLG; Vientiane
Vietnam: 816 1976-; Viet Nam, Viet-nam, Vietnamese, VN, SRV
North Vietnam: 816 -1975; North Viet Nam, North Viet-nam, North Vietnamese, DRV, DRVN, NVN, NVA, Democratic Republic of Vietnam, Democratic Republic of Viet Nam; Hanoi 1945-
South Vietnam: 817; South Viet Nam, South Viet-nam, South Vietnamese, GVN, SVN, RVN, ARVN, RVNAF, Republic of Vietnam, Republic of Viet Nam, Free Vietnam, Free Viet Nam; Saigon 1949-
Malaysia: 820; Malaysian, Malaya, Malayan; Kuala Lumpur
Singapore: 830; Singaporean
Brunei: 835; Bruneian, Brunei Darussalam
Philippines: 840; Philippine, Filipino, Filipinos, Phils; Manila
Indonesia: 850; Indonesian, Indo 1945-, Indos; Djakarta, Jakarta
East Timor: 860; East Timorese, Portuguese Timor, Timor-Leste; Dili
Australia: 900; Australian; Canberra
Papua New Guinea: 910; PNG; Port Moresby 1975-
New Zealand: 920; New Zealander, New Zealanders, NZ, GNZ; Wellington 1920-
Vanuatu: 935; New Hebrides; Port Vila
Solomon Islands: 940; Solomons; Honiara
Kiribati: 946; Gilbert Islands
Tuvalu: 947; Ellice Islands; Funafuti 1978-
Fiji: 950; Fijian; Suva
Tonga: 955; Tongan
Nauru: 970; Nauruan
Marshall Islands: 983; Marshallese; Majuro
Palau: 986; Palauan
Micronesia: 987; Micronesian
Samoa: 990; Samoan; Apia
Hawaii: ; Hawaiian -1898; Honolulu -1898
