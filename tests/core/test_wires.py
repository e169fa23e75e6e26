from talktree.core.wires import find, named, together


def devices(*names):
    return named([(name, 2) for name in names])


def test_a_device_is_known_by_name_and_not_by_place():
    (wanted,) = devices("Headset (hw:1,0)")
    assert find(wanted, devices("Webcam (hw:1,0)", "Headset (hw:2,0)")) == 1
    assert find(wanted, devices("Webcam (hw:1,0)")) is None


def test_another_of_the_same_model_is_never_taken_instead():
    first, second = devices("Headset (hw:1,0)", "Headset (hw:2,0)")
    assert find(first, devices("Headset (hw:2,0)")) is None
    assert find(second, devices("Headset (hw:2,0)")) == 0


def test_devices_of_one_name_are_told_apart_only_while_all_are_there():
    first, second = devices("Headset", "Headset")
    assert (first.label, second.label) == ("Headset #1", "Headset #2")
    assert find(second, devices("Webcam", "Headset", "Headset")) == 2
    assert find(first, devices("Headset")) is None
    assert find(devices("Headset")[0], [first, second]) is None


def test_a_device_is_known_in_another_socket_on_windows():
    (wanted,) = devices("Microphone (Headset)")
    assert find(wanted, devices("Microphone (Webcam)", "Microphone (2- Headset)")) == 1


def test_one_that_is_in_use_and_so_unlisted_still_counts_as_alike():
    second, first = together(devices("Headset (hw:2,0)"), devices("Headset (hw:1,0)"))
    assert first == devices("Headset (hw:1,0)")[0]
    assert find(second, [first]) is None
