# Agencies by the words of an office, as regular expressions over lower case. The words that come first decide, and
# at one place the earlier agency here does.

american:
  private:
    - 'president(?: of|,) .*\b(?:company|university|college|association|foundation|institute|chamber|inc)\b'
    - 'company|companies|university|college|chamber of commerce|editor|publisher|professor|journalist|columnist|correspondent|lawyer|inc\b|incorporated|co\.'
  other:
    - '(?:vice )?president(?: of|,) (?!(?:the )?united states$)'
    - 'agency for international|international cooperation|economic cooperation admin|foreign operations|aid admin'
    - 'mutual security agency|director (?:of|for) mutual security|arms control and disarmament|information agency'
    - 'atomic energy commission|export.import|federal (?:bureau|reserve)|attorney|justice|peace corps|aeronautics'
    - '(?:secretary|department) of (?:the )?(?:commerce|agriculture|interior|labor|energy|transportation|health)'
    - 'postmaster|operations mission|war trade|shipping board|lend.lease|public information|war information|governor'
    - 'usia\b|usis\b|acda\b|ica\b|fbi\b|nasa\b'
  Congress:
    - 'senator|congress(?:man|woman)?\b|senate|house of representatives|house (?:\w+ ){0,3}committee|speaker'
    - 'representative (?:from|\([dr])|^representative$'
  CIA:
    - 'central intelligence|cia\b|station\b|national estimates|current intelligence|national intelligence officer'
    - 'director (?:for|of) plans|directorate of (?:plans|operations|intelligence)|(?:^|the )agency$|intelligence board'
  JCS:
    - 'joint chiefs|jcs\b|joint staff|joint strategic|chief of naval operations|commandant of the marine|chiefs of staff'
    - 'chief of staff(?:,| of the| to the) (?:u\.s\. |united states )?(?:army$|air force$|commander in chief of the army)'
    - '(?:army|air force) chief of staff'
  White House:
    - 'president|white house|executive mansion|national security (?:council|affairs)|nsc\b|operations coordinating'
    - 'bureau of the budget|management and budget|council of economic advis|council on (?:foreign|international) economic'
    - 'special group|(?:303|40) committee|defense mobilization|cabinet'
  Defense:
    - '(?:secretary|department) of (?:the )?(?:defense|war|navy|army|air force)|(?:war|navy|defense) department'
    - 'military departments|defense (?:intelligence|security)|national security agency|international security affairs, department of d'
  Treasury:
    - 'treasury|customs|collector'
  State:
    - 'ambassador.at.large|secretary of state|department of state|state department|policy planning'
    - 'intelligence and research'
  military: &military
    - 'command(?:er|ing|ant)?\b|(?:military|naval|air|army|defense) attach|military (?:assistance advisory|governor|mission)'
    - '(?:naval|army) officer|(?:general|army|navy|naval) staff|chiefs? of staff|of the army|air force|adjutant|provost|fleet|squadron|forces\b'
  embassy: &embassy
    - 'embass|amb\.|resident minister|legation|consul(?:s|ar|ate|ates)?\b(?! affairs)|ambassador|(?<!in )charg[ée]|missions?\b|posts\b|delegat|envoy'
    - 'diplomatic|minister(?: (?:in|to|at|resident|plenipotentiary)\b|$|-|s of the united states)|high commission|liaison office\b|attach[ée]'
    - 'interests section|political advis[eo]r (?:in|to|for)|(?:representative|commissioner|agent) (?:at|to|on|in) |hicog'
    - 'permanent representative|commission to negotiate|special representative$'

# FRUS leaves the State Department's own offices unmarked. These count only where nothing above does.
american_unmarked:
  State:
    - 'division|office\b|bureau|officer in charge|counsell?or|advis[eo]r|secretar|solicitor|desk|country director'
    - 'task force|working group|affairs|special assistant'
  military: &officers
    - '^(?:(?:lieutenant|lt\.|major|brigadier|rear|vice)[ -])?(?:gen|general|adm|admiral|col|colonel|captain|major|commodore|lieutenant)\b'

foreign:
  foreign ministry:
    - 'foreign (?:minist|office|secretary|affairs|relations)|external (?:affairs|relations)|minist\w+ of state$|yam[eê]n'
    - 'foreign commissar|exterior|secretary of state$|gorogio'
  executive:
    - 'president|prime minister|premier|chancellor(?! of the exchequer)|king\b|queen|emperor|empress|shah|sultan|pope'
    - 'generalissimo|council of ministers|(?:chief|head) of state|presidency|regent|czar'
  other:
    - '(?:defen[cs]e|finance|interior|economics?|war) minister'
  military: *military
  embassy: *embassy

foreign_unmarked:
  military: *officers
