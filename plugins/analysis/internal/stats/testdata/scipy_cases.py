"""Write the cases that the tests compare with: python3 scipy_cases.py > scipy_cases.json."""

import json

import numpy as np
from scipy import stats


def case(seed: int, n: int, slope: float, shift: float) -> dict[str, object]:
    """Draw two related samples, and give SciPy's statistics of them."""
    random = np.random.default_rng(seed)
    x = random.uniform(0, 1, n).round(3)
    y = (slope * x + shift + random.normal(0, 0.2, n)).round(3)
    paired, line = stats.ttest_rel(y, x), stats.linregress(x, y)
    half = line.stderr * stats.t.ppf(0.975, n - 2)
    k = int((y > x).sum())
    return {
        "x": x.tolist(),
        "y": y.tolist(),
        "k": k,
        "paired": [paired.statistic, paired.pvalue, *paired.confidence_interval()],
        "line": [
            line.slope,
            line.intercept,
            line.pvalue,
            line.rvalue**2,
            line.rvalue,
            line.slope - half,
            line.slope + half,
        ],
        "wilson": list(stats.binomtest(k, n).proportion_ci(method="wilson")),
        "median": np.median(y),
    }


CASES = [(3, 1.0, 0.1), (8, -0.5, 0.0), (25, 0.0, 0.5), (90, 0.3, 0.3), (90, 2.0, 0.4), (90, 1.0, 0.0)]
print("[" + ",\n".join(json.dumps(case(seed, *c)) for seed, c in enumerate(CASES)) + "]")
