from dipline.cli import main

raise SystemExit(main())
