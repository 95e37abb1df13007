"""What the installed app's executables run."""

from dipline.cli import main

raise SystemExit(main())
