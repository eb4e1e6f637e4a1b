from hypothesis import given
from hypothesis import strategies as st

from theia_native.cache import Budget, Cache


def keys(cache):
    return [key for key, _ in cache.items()]


def test_the_entry_used_longest_ago_goes_first():
    cache = Cache(2)
    cache.put("a", 1)
    cache.put("b", 2)
    assert (cache.get("a"), cache.get("z")) == (1, None)
    assert cache.put("c", 3) == [2]
    assert (keys(cache), cache.hits, cache.misses) == (["a", "c"], 1, 1)


def test_a_cache_of_no_entries_keeps_nothing():
    cache = Cache(0)
    assert (cache.put("a", 1), cache.get("a"), len(cache)) == ([1], None, 0)


def test_the_newest_are_kept_whatever_they_weigh():
    cache = Cache(Budget(10, weight=5), weigh=len, keep=2)
    for key in "abc":
        cache.put(key, "heavier than all")
    assert keys(cache) == ["b", "c"]


def test_a_greedy_cache_has_the_budget_until_another_needs_its_share():
    budget = Budget(10)
    greedy, modest = Cache(budget), Cache(budget)
    for number in range(100):
        greedy.put(number, number)
    assert len(greedy) == 10
    for number in range(100):
        if number < 4:
            modest.put(number, number)
        greedy.put(100 + number, number)
    assert (keys(modest), len(greedy)) == ([0, 1, 2, 3], 6)


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 9), st.integers(0, 150))))
def test_no_cache_within_its_share_loses_an_entry_to_another(puts):
    budget = Budget(9, weight=90)
    caches = [Cache(budget, weigh=int) for _ in range(3)]
    for owner, key, weight in puts:
        others = [cache for cache in caches if cache is not caches[owner]]
        modest = {cache: keys(cache) for cache in others if len(cache) <= 3 and cache.weight <= 30}
        caches[owner].put(key, weight)
        assert {cache: keys(cache) for cache in modest} == modest
        assert caches[owner].get(key) == weight
        assert budget.weight == sum(w for cache in caches for _, w in cache.items()) <= 90 + weight
        assert budget.entries == sum(map(len, caches)) <= 10
