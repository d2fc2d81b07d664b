from slappad import ratelimit


def test_each_has_their_own_share_of_a_period(monkeypatch):
    now = [100.5]
    monkeypatch.setattr(ratelimit, "monotonic", lambda: now[0])
    limit = ratelimit.RateLimit(2, 10)
    assert [limit.allows(who) for who in "aaab"] == [True, True, False, True]
    now[0] += 9.9
    assert (limit.is_used_up("a"), limit.is_used_up("b"), limit.allows("a")) == (True, False, False)
    now[0] += 0.1
    assert (limit.is_used_up("a"), limit.allows("a")) == (False, True)
