# The built-in collections. The first four are the paper's, for 1945-80.
#
# An entry is a volume id or a pattern. `chapters` keeps the documents under a heading that contains one
# of the given words, and `except_chapters` drops them. Letter case does not matter. A heading over
# the whole volume picks nothing. Each word here is in a heading of its volume's table of contents.

berlin: # Germany and Berlin. frus1945Berlin* is the Potsdam conference, and is not here.
  - {volume: frus1945v03, chapters: [German]}
  - {volume: frus1946v05, chapters: [German]}
  # The Council of Foreign Ministers met on Germany in 1947 and 1949, under headings that do not say so.
  - {volume: frus1947v02, except_chapters: [Austria]}
  - {volume: frus1948v02, chapters: [German, Berlin]}
  - {volume: frus1949v03, except_chapters: [Austria]}
  - {volume: frus1950v04, chapters: [German]}
  # "German" alone would take in Eisenhower's tour of all NATO's capitals.
  - {volume: frus1951v03p1, chapters: [German contribution, Council of Foreign Ministers]}
  - frus1951v03p2
  - frus1952-54v07p1
  - {volume: frus1952-54v07p2, except_chapters: [Austria]}
  - {volume: frus1955-57v26, chapters: [German, Berlin]}
  - frus1958-60v08
  - {volume: frus1958-60v09, except_chapters: [Austria]}
  - frus1961-63v14
  - frus1961-63v15
  - frus1964-68v15
  - frus1969-76v40
  - {volume: frus1969-76ve15p1, chapters: [German]}
  - {volume: frus1969-76ve15p2, chapters: [German]}
  - {volume: frus1977-80v20, chapters: [German]}

cuba:
  - {volume: frus1945v09, chapters: [Cuba]}
  - {volume: frus1946v11, chapters: [Cuba]}
  - {volume: frus1947v08, chapters: [Cuba]}
  - {volume: frus1948v09, chapters: [Cuba]}
  - {volume: frus1949v02, chapters: [Cuba]}
  - {volume: frus1950v02, chapters: [Cuba]}
  - {volume: frus1951v02, chapters: [Cuba]}
  - {volume: frus1952-54v04, chapters: [Cuba]}
  - {volume: frus1955-57v06, chapters: [Cuba]}
  - frus1958-60v06
  - frus1961-63v10
  - frus1961-63v11
  - {volume: frus1961-63v12, chapters: [Cuba]}
  - {volume: frus1964-68v32, chapters: [Cuba]}
  - {volume: frus1969-76ve10, chapters: [Cuba]}
  - {volume: frus1969-76ve11p1, chapters: [Cuba]}
  - {volume: frus1977-80v23, chapters: [Cuba]}

china:
  - frus1945v07
  - frus1946v09
  - frus1946v10
  - frus1947v07
  - frus1948v07
  - frus1948v08
  - frus1949v08
  - frus1949v09
  - {volume: frus1950v06, chapters: [China], except_chapters: [Indochina]}
  - frus1951v07p2
  - frus1952-54v14p1
  - frus1955-57v02
  - frus1955-57v03
  - frus1958-60v19
  - {volume: frus1961-63v22, chapters: [China]}
  - {volume: frus1964-68v30, except_chapters: [Mongolia]}
  - frus1969-76v17
  - frus1969-76v18
  - frus1969-76ve13
  - frus1977-80v13

foreign-policy: # Foundations of Foreign Policy
  - frus1969-76v01
  - frus1969-76v38p1
  - frus1977-80v01

kennedy-khrushchev:
  - frus1961-63v06

all: # The whole archive. It runs only when it is asked for.
  - "frus*"
