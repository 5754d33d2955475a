# Who held an office when, for volumes that have no list of persons or leave someone out of it.

# Each holder with the first day in office, which is also the last of the one before. A day alone opens a vacancy.
american:
  President: >
    Buchanan, James 1857-03-04; Lincoln, Abraham 1861-03-04; Johnson, Andrew 1865-04-15; Grant, Ulysses S. 1869-03-04;
    Hayes, Rutherford B. 1877-03-04; Garfield, James A. 1881-03-04; Arthur, Chester A. 1881-09-19;
    Cleveland, Grover 1885-03-04; Harrison, Benjamin 1889-03-04; Cleveland, Grover 1893-03-04;
    McKinley, William 1897-03-04; Roosevelt, Theodore 1901-09-14; Taft, William H. 1909-03-04;
    Wilson, Woodrow 1913-03-04; Harding, Warren G. 1921-03-04; Coolidge, Calvin 1923-08-02; Hoover, Herbert 1929-03-04;
    Roosevelt, Franklin D. 1933-03-04; Truman, Harry S. 1945-04-12; Eisenhower, Dwight D. 1953-01-20;
    Kennedy, John F. 1961-01-20; Johnson, Lyndon B. 1963-11-22; Nixon, Richard M. 1969-01-20;
    Ford, Gerald R. 1974-08-09; Carter, Jimmy 1977-01-20; Reagan, Ronald 1981-01-20; Bush, George H. W. 1989-01-20;
    Clinton, William J. 1993-01-20; 2001-01-20
  Secretary of State: >
    Cass, Lewis 1857-03-06; Black, Jeremiah S. 1860-12-17; Seward, William H. 1861-03-06; Washburne, Elihu B. 1869-03-05;
    Fish, Hamilton 1869-03-17; Evarts, William M. 1877-03-12; Blaine, James G. 1881-03-07;
    Frelinghuysen, Frederick T. 1881-12-19; Bayard, Thomas F. 1885-03-07; Blaine, James G. 1889-03-07; 1892-06-04;
    Foster, John W. 1892-06-29; 1893-02-23; Gresham, Walter Q. 1893-03-07; 1895-05-28; Olney, Richard 1895-06-10;
    Sherman, John 1897-03-06; Day, William R. 1898-04-28; 1898-09-16; Hay, John 1898-09-30; 1905-07-01;
    Root, Elihu 1905-07-19; Bacon, Robert 1909-01-27; Knox, Philander C. 1909-03-06; Bryan, William Jennings 1913-03-05;
    1915-06-09; Lansing, Robert 1915-06-24; 1920-02-13; Colby, Bainbridge 1920-03-23; Hughes, Charles Evans 1921-03-05;
    Kellogg, Frank B. 1925-03-05; Stimson, Henry L. 1929-03-28; Hull, Cordell 1933-03-04;
    Stettinius, Edward R. 1944-12-01; 1945-06-27; Byrnes, James F. 1945-07-03; Marshall, George C. 1947-01-21;
    Acheson, Dean 1949-01-21; Dulles, John Foster 1953-01-21; Herter, Christian A. 1959-04-22; Rusk, Dean 1961-01-21;
    Rogers, William P. 1969-01-22; 1973-09-03; Kissinger, Henry A. 1973-09-22; 1977-01-20; Vance, Cyrus R. 1977-01-23;
    1980-04-28; Muskie, Edmund S. 1980-05-08; Haig, Alexander M. 1981-01-22; 1982-07-05; Shultz, George P. 1982-07-16;
    1989-01-20; Baker, James A. 1989-01-25; 1992-08-23; Eagleburger, Lawrence S. 1992-12-08;
    Christopher, Warren 1993-01-20; Albright, Madeleine K. 1997-01-23; 2001-01-20
  Secretary of Defense: >
    Forrestal, James V. 1947-09-17; Johnson, Louis A. 1949-03-28; Marshall, George C. 1950-09-21;
    Lovett, Robert A. 1951-09-17; Wilson, Charles E. 1953-01-28; McElroy, Neil H. 1957-10-09; Gates, Thomas S. 1959-12-02;
    McNamara, Robert S. 1961-01-21; Clifford, Clark M. 1968-03-01; Laird, Melvin R. 1969-01-22;
    Richardson, Elliot L. 1973-01-30; 1973-05-24; Schlesinger, James R. 1973-07-02; Rumsfeld, Donald H. 1975-11-20;
    Brown, Harold 1977-01-21; Weinberger, Caspar W. 1981-01-21; Carlucci, Frank C. 1987-11-23; 1989-01-20;
    Cheney, Richard B. 1989-03-21; 1993-01-20
  Director of Central Intelligence: >
    Hillenkoetter, Roscoe H. 1947-05-01; Smith, Walter Bedell 1950-10-07; 1953-02-09; Dulles, Allen W. 1953-02-26;
    McCone, John A. 1961-11-29; Raborn, William F. 1965-04-28; Helms, Richard M. 1966-06-30;
    Schlesinger, James R. 1973-02-02; 1973-07-02; Colby, William E. 1973-09-04; Bush, George H. W. 1976-01-30; 1977-01-20;
    Turner, Stansfield 1977-03-09; 1981-01-20; Casey, William J. 1981-01-28; 1987-01-29; Webster, William H. 1987-05-26;
    1991-08-31
  Chairman of the Joint Chiefs of Staff: >
    Bradley, Omar N. 1949-08-16; Radford, Arthur W. 1953-08-15; Twining, Nathan F. 1957-08-15;
    Lemnitzer, Lyman L. 1960-10-01; Taylor, Maxwell D. 1962-10-01; Wheeler, Earle G. 1964-07-03;
    Moorer, Thomas H. 1970-07-02; Brown, George S. 1974-07-01; Jones, David C. 1978-06-21; Vessey, John W. 1982-06-18;
    Crowe, William J. 1985-10-01; Powell, Colin L. 1989-10-01; 1993-09-30
  President's Assistant for National Security Affairs: >
    Bundy, McGeorge 1961-01-20; 1966-02-28; Rostow, Walt W. 1966-04-01; Kissinger, Henry A. 1969-01-20;
    Scowcroft, Brent 1975-11-03; Brzezinski, Zbigniew 1977-01-20; 1981-01-20
  President's Adviser: House, Edward M. 1913-03-04; 1919-06-28

# The foreign leaders whom headings most often name with no country, by surname and years.
foreign:
  United Kingdom:
    Prime Minister: >
      Lloyd George 1916-1922, MacDonald 1929-1935, Chamberlain 1937-1940, Churchill 1940-1955, Attlee 1945-1951,
      Eden 1955-1957, Macmillan 1957-1963, Douglas-Home 1963-1964, Wilson 1964-1976, Heath 1970-1974,
      Callaghan 1976-1979, Thatcher 1979-1990, Major 1990-1997
    Foreign Secretary: >
      Russell 1859-1865, Clarendon 1865-1870, Stanley 1866-1868, Granville 1870-1885, Derby 1874-1878,
      Salisbury 1878-1900, Rosebery 1886-1894, Iddesleigh 1886-1887, Kimberley 1894-1895, Lansdowne 1900-1905,
      Grey 1905-1916, Balfour 1916-1919, Curzon 1919-1924, Eden 1935-1955, Bevin 1945-1951
  Canada:
    Prime Minister: Mackenzie King 1921-1948, Diefenbaker 1957-1963, Pearson 1963-1968, Trudeau 1968-1984
  France:
    President: de Gaulle 1958-1969, Pompidou 1969-1974, Giscard 1974-1981, Mitterrand 1981-1995
    Foreign Minister: Thouvenel 1860-1862, Drouyn de Lhuys 1862-1866, Moustier 1866-1868, Gramont 1870-1870, Favre 1870-1871
  Germany:
    Chancellor: >
      Bismarck 1862-1890, Hitler 1933-1945, Adenauer 1949-1963, Erhard 1963-1966, Kiesinger 1966-1969,
      Brandt 1969-1974, Schmidt 1974-1982, Kohl 1982-1998
  Russia:
    Foreign Minister: >
      Gortchakoff 1856-1882, Gortchacow 1856-1882, Giers 1882-1895, Lamsdorff 1900-1906, Molotov 1939-1956,
      Gromyko 1957-1985, Shevardnadze 1985-1991
    Premier: Stalin 1941-1953, Bulganin 1955-1958, Khrushchev 1955-1964, Kosygin 1964-1980
    General Secretary: Brezhnev 1964-1982, Andropov 1982-1984, Chernenko 1984-1985, Gorbachev 1985-1991
  China:
    Foreign Minister: Kung 1861-1884, Ch'ing 1884-1911, Ching 1884-1911
  Republic of China:
    President: Chiang 1928-1988, Chiang Kai-shek 1928-1975
  People's Republic of China:
    Chairman: Mao 1949-1976, Mao Tse-tung 1949-1976, Mao Zedong 1949-1976
    Premier: Chou 1949-1976, Chou En-lai 1949-1976, Zhou Enlai 1949-1976
  North Vietnam:
    President: Ho Chi Minh 1945-1969
  India:
    Prime Minister: Nehru 1947-1964, Shastri 1964-1966, Gandhi 1966-1989
  Egypt:
    President: Nasser 1954-1970, Sadat 1970-1981, Mubarak 1981-2011
  Cuba:
    Prime Minister: Castro 1959-2008
