"""`dipline score FOLDER`: model against interpreter in each hole of a campaign, and pooled."""

import argparse
import json
from collections.abc import Sequence

from dipline.campaign.folder import is_campaign, open_campaign
from dipline.campaign.scores import CampaignScorer, campaign_rules
from dipline.cli.options import progress_line
from dipline.errors import DiplineError
from dipline.scoring import Agreement, Tolerance

_FOR_TWO_FILES = {"--blind": "blind", "--breakouts": "breakouts", "--from": "from_m", "--to": "to_m"}


def score_folder(arguments: argparse.Namespace, given: Sequence[Tolerance], agreement: Agreement | None) -> int:
    """`given` is the hit rule in the options, if there is one."""
    if not is_campaign(arguments.picks):
        raise DiplineError("Give a reference to score against, or else a campaign's folder alone.")
    for flag, name in _FOR_TWO_FILES.items():
        value = getattr(arguments, name)
        if value is not None and value is not False:
            raise DiplineError(f"{flag} does not apply to a campaign, whose holes are scored whole.")
    campaign = open_campaign(arguments.picks)
    rules = dict.fromkeys(given, "as given") or campaign_rules(agreement or campaign.shared.agreement)
    with progress_line("Scoring") as progress:
        scores = CampaignScorer(campaign).scores(rules, progress)
    if arguments.json:
        print(json.dumps({"rules": [score.as_dict() for score in scores]}, indent=2, allow_nan=False))
    else:
        print("\n\n".join(map(repr, scores)))
    return 0
