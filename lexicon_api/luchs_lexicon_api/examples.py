"""The requests and answers that the OpenAPI document shows."""

from datetime import UTC, datetime

from luchs_indexer.queries import Expansion, Query, RankedPhrase, TierQuery
from luchs_indexer.saved import SavedLexicon
from luchs_indexer.tiers import Tier, Tiers
from luchs_lexicon_api.limits import Limits
from luchs_lexicon_api.messages import ServiceStats

_SEEDS = ["France", "Spain", "Italy"]

QUERY = Query(_SEEDS, top=2, not_=["Paris"])
EXPANSION = Expansion(
    seeds=_SEEDS,
    generation=1,
    unknown=[],
    weak=False,
    phrases=[RankedPhrase("Germany", 0.91, 0), RankedPhrase("Portugal", 0.84, 1)],
)
SAVED = SavedLexicon(
    name="countries",
    seeds=_SEEDS,
    accepted=["Malta"],
    rejected=["Paris"],
    top=2,
    generation=1,
    updated=datetime(2030, 1, 7, 9, 30, tzinfo=UTC),
    unknown=[],
    weak=False,
    phrases=[*(RankedPhrase(each, 1.0, 0) for each in [*_SEEDS, "Malta"]), *EXPANSION.phrases],
)
TIER_QUERY = TierQuery(_SEEDS, tiers=2)
TIERS = Tiers(
    seeds=_SEEDS,
    generation=1,
    unknown=[],
    similar_lists=4,
    tiers=[Tier(0, 1, 0.72, ["France", "Germany", "Italy"]), Tier(1, 2, 0.4, ["France", "Germany", "Italy", "Spain"])],
)
STATS = ServiceStats(
    generation=1, lists=31, phrases=240, postings=290, hosts=4, pages=9, fingerprint="5be1c0de7a11f00d", limits=Limits()
)
