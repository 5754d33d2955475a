# Titles by seniority, as regular expressions over lower case. The title that comes first in an office decides,
# and at one place the earlier rank here does. Any other post, such as "Director", is staff.
# "Acting" changes nothing, and a deputy ranks one below.

staff:
  - 'assistants?|aides?|advis[eo]rs?|consultant|staff member|member of the \w+ \w+ \w+ staff'
  - 'deputy (?:under|director|chief|administrator|commander)|deputy (?:\w+ ){0,3}representative'
  - '(?:executive|press|staff|private|personal|second|third|cabinet|military|naval) (?:secretary|representative)'
  - 'first secretary(?! of state| of the (?:\w+ ){0,3}(?:party|central))|secretary (?:(?:of|in) (?:the )?(?:\w+ )?(?:embassy|legation)|to)'
  - 'minister (?:of|at|for) (?:\w+ ){0,5}embassy|minister[- ]counsell?or'

ambassador_or_under_secretary:
  - 'ambassador|amb(?=\.)|resident minister|(?<!in )charg[ée]|high commissioner|minister (?:in|to|at|resident|plenipotentiary)|minister$|permanent representative'
  - 'envoy extraordinary|diplomatic agent|chief of (?:the )?(?:u\.s\. )?liaison office'
  - 'representative (?:at|to|on) the (?:united nations$|un$|north atlantic)'
  - 'under ?-?secretary|deputy secretary|secretary[ -]general|secretary of the (?:army|air force)|minister of state'
  - '(?:deputy|vice)[ -](?:(?:\w+ )?foreign )?minister'
  - 'director (?:of|for) central intelligence|chairman(?: of the|,) joint chiefs'
  - '(?:commander in chief|supreme (?:allied )?commander|chief of naval operations)'
  - 'chief of staff(?:,| of the) (?:u\.s\. |united states )?(?:army|air force)|(?:army|air force) chief of staff'

cabinet:
  - 'vice[ -]president(?!.*\b(?:bank|company|corporation)\b)|(?:deputy|vice)[ -](?:prime minister|premier|chancellor)'
  - 'deputy chairman of the (?:\w+ )?council of ministers'
  - 'chief secretary of state|attorney.general|postmaster.general|(?:spanish|cuban) minister of state|foreign secretary|chancellor of the exchequer|secretary$'
  - 'secretary of (?:the )?(?:state|defense|treasury|war|navy|commerce|agriculture|interior|labor|energy|health)'
  - 'secretary of (?:transportation|housing|education)'
  - '(?:foreign|defen[cs]e|finance|interior|economics?) minister|minister (?:of|for)|commissar (?:for|of)'

head_of_government:
  - 'president(?!.*\b(?:bank|company|corporation|council|assembly|senate|university|academy|commission|association|institute?|foundation|conference|bundestag|inc)\b)'
  - 'president of the (?:\w+ )?council(?: of ministers| of \w+$|$)'
  - '(?:prime minister|premier|chancellor|king|queen|emperor|empress|czar|khedive|regent|shah|sultan|pope|generalissimo)'
  - '(?:chief|head) of state|chairm[ae]n$|general secretary$'
  - 'chairman(?: of the|,) (?:\w+ ){0,2}(?:council of (?:ministers|people)|presidium|communist party|central committee)'
  - '(?:first|general) secretary(?: of the|,) (?:\w+ ){0,3}(?:party|central)'
