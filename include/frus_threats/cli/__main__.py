from frus_threats.cli import main

raise SystemExit(main())
