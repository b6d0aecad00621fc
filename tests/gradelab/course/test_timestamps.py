from gradelab.course.timestamps import Clock


def test_a_time_out_of_range_is_unknown_in_the_exchanges_own_format_too():
    clock = Clock("%d.%m.%Y %H:%M %z", "", "")
    assert str(clock.instant("01.02.2027 00:30 +0100")) == "2027-01-31 23:30:00"
    assert clock.instant_or_none("01.01.0001 00:30 +0100") is None
