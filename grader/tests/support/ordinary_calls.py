"""Ordinary uses of the packages that labs allow. Each sets `result`, from X and y."""

# Each call reads best on one line.
# ruff: noqa: E501

import subprocess
import sys

from at_home import sample_test
from own_labs import function, handout_of, own_lab
from submissions import graded

DATA = """
import numpy as np
X = np.random.RandomState(0).normal(size=(60, 3))
y = (X[:, 0] + X[:, 1] > 0).astype(int)
"""
PANDAS = {
    "zones": "result = str(pd.Timestamp('2020-06-01', tz='Asia/Kolkata').tz_convert('US/Pacific'))",
    "dateutil": "result = pd.to_datetime(['3 May 2020 4pm'], format='mixed').tz_localize('dateutil/Europe/Paris').hour",
    "csv": "pd.DataFrame(X).to_csv('x.csv.gz'); result = pd.read_csv('x.csv.gz').shape",
    "text": "result = len(str(pd.DataFrame(X).describe()) + pd.DataFrame(X).to_html() + pd.DataFrame(X).to_json())",
    "groups": "result = pd.DataFrame({'x': X[:, 0], 'y': y}).groupby('y').x.agg(['mean', 'size'])",
    "query": "result = pd.DataFrame({'x': X[:, 0]}).query('x > 0').x.rolling(2).mean().dropna()",
    "tables": "result = pd.crosstab(y, pd.cut(X[:, 0], 2)).values, pd.get_dummies(y).sum()",
}
WITH_SCIPY = {
    "spearman": "result = pd.Series(X[:, 0]).corr(pd.Series(y), method='spearman')",
    "stats": "from scipy import stats; result = stats.norm.cdf(1), stats.ttest_ind(X[:, 0], X[:, 1]).pvalue",
    "optimize": "import scipy.optimize as o; result = o.minimize(o.rosen, [0, 0]).x, o.linprog([1], bounds=[(1, 2)]).x",
    "linalg": "import scipy.linalg; result = scipy.linalg.svdvals(X)",
    "sparse": "from scipy.sparse import csgraph; result = csgraph.dijkstra(abs(X[:3]))",
    "spatial": "from scipy.spatial import KDTree, ConvexHull; result = KDTree(X).query(X[0], 3, workers=2)[1], ConvexHull(X).volume",
    "signal": "from scipy import signal, fft; result = signal.convolve(y, y)[:3], abs(fft.fft(y))[:3]",
}
SCIKIT_LEARN = {
    "k-means": "from sklearn.cluster import KMeans; result = KMeans(2, random_state=0).fit(X).inertia_",
    "neighbours": "from sklearn.neighbors import KNeighborsClassifier as K; result = K(algorithm='brute', n_jobs=2).fit(X, y).predict(X)",
    "forest": "from sklearn.ensemble import RandomForestClassifier as F; result = F(9, n_jobs=-1, random_state=0).fit(X, y).predict(X)",
    "boosting": "from sklearn.ensemble import HistGradientBoostingClassifier as H; result = H(max_iter=5).fit(X, y).predict(X)",
    "search": "from sklearn import model_selection as m, svm; result = m.GridSearchCV(svm.SVC(), {'C': [1, 9]}, n_jobs=2).fit(X, y).best_score_",
    "logistic": "from sklearn.linear_model import LogisticRegression as L; result = L().fit(X, y).coef_, repr(L(C=2))",
    "iris": "from sklearn import datasets, decomposition as d; result = d.PCA(2).fit(datasets.load_iris().data).singular_values_",
    "report": "from sklearn.metrics import classification_report as c; result = c(y, y)",
    "pickle": "import joblib; joblib.dump(X, 'x.pkl'); result = joblib.load('x.pkl')[0]",
    "pools": "import threadpoolctl as t\nwith t.threadpool_limits(1): result = X[0] @ X[1]",
}
TORCH = {
    "sgd": "w = torch.ones(3, requires_grad=True); o = torch.optim.SGD([w], 0.1); (w**2).sum().backward(); o.step(); result = w",
    "gradient": "w = torch.ones(3, requires_grad=True); (w * 2).backward(torch.ones(3)); result = w.grad",
    "adam": "torch.manual_seed(1); m = torch.nn.Conv1d(1, 1, 2); o = torch.optim.Adam(m.parameters()); m(torch.ones(1, 1, 3)).sum().backward(); o.step(); result = m.bias, repr(m)",
    "loader": "from torch.utils import data; result = next(iter(data.DataLoader(data.TensorDataset(torch.tensor(X)), 2)))",
    "save": "torch.save(torch.ones(2), 'w.pt'); result = torch.load('w.pt')",
}


def assert_calls_work(leafgrade, tmp_path, packages, imports, calls):
    """Plain Python gives the expected values. A student's file must give them in both places."""
    runs = f"scope = {{}}\nexec({DATA + imports!r}, scope)\nexec(CALLS[name], scope)\n"
    script = (
        "from leafgrade.runtime.observation import plain\n"
        + function("run(name)", f"{runs}return scope['result']", f"CALLS = {calls!r}")
        + "if __name__ == '__main__': print({name: plain(run(name)) for name in CALLS})"
    )
    expected = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    branches = "".join(
        f"if name == {name!r}:\n    " + code.replace("\n", "\n    ") + "\n"
        for name, code in calls.items()
    )
    student = function("run(name, _=0)", f"{branches}return result", DATA + imports)
    topics = f'lab = Lab("Own", packages={packages!r}, cpu_seconds=1, memory_mb=256)\n' + "".join(
        f'@lab.topic(points=1)\ndef t{n}():\n    """Call {name}."""\n    return Case("run", {name!r}, "graded")\n'
        f'lab.example({name!r}, Case("run", {name!r}), topic="t{n}")\n'
        for n, name in enumerate(calls)
    )
    course = own_lab(
        tmp_path, function("run(name, _=0)", f"return {expected.strip()}[name]"), topics
    )
    (row,) = graded(leafgrade, tmp_path, {"student": student}, "--course", course).values()
    assert row["score"] == str(len(calls)), row["note"] + row["feedback"]
    said = sample_test(handout_of(leafgrade, course), tmp_path / "home", student)
    assert f"{len(calls)} of {len(calls)} test cases passed" in said, said
    return course
