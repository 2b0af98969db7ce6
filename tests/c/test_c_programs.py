from pathlib import Path

CSRC = Path(__file__).resolve().parents[2] / "csrc"


def test_the_crossfade_example_fades_and_fires_its_marker(run_c):
    # The hips go from 1.0 to 0.6 in 0.4 s, and the head is 0.5 above them.
    assert run_c("examples/crossfade.c").splitlines() == [
        "0.10 s  head at 1.40",
        "0.20 s  head at 1.30",
        "0.25 s  Sneak: Step (left)",
        "0.30 s  head at 1.20",
        "0.40 s  head at 1.10",
        "0.50 s  head at 1.10",
    ]


def test_the_ragdoll_example_blends_a_fallen_pose_in_and_out(run_c):
    # Half way, the hips are between 1.0 and 0.2, and the head is 0.5 cos 45 degrees above them.
    assert run_c("examples/ragdoll.c").splitlines() == [
        "0.2 s  hips at 0.60, head at 0.95",
        "0.4 s  hips at 0.20, head at 0.20",
        "0.6 s  hips at 0.60, head at 0.95",
        "entity 7 is up again",
        "0.8 s  hips at 1.00, head at 1.50",
    ]


def test_only_thread_safe_hooks_run_in_tasks_and_a_failed_one_changes_nothing(run_c):
    assert run_c("tests/c/pose_hook.c").splitlines() == [
        "50 in tasks, 0 outside, hips at 2",
        "0 in tasks, 50 outside, hips at 2",
        "50 in tasks, 0 outside, hips at 0",
        "50 in tasks, 0 outside, hips at 0",
        "destroying ffffffffffffffff, and now 0",
    ]


def test_a_hook_that_calls_its_own_world_is_refused(run_c):
    assert run_c("tests/c/hook_calls_world.c") == "hips at 2\n"


def test_sums_of_sizes_stop_at_the_largest(run_c):
    assert run_c("tests/c/sizes.c", flags=("-std=c11", "-I", CSRC)) == ""


def test_a_loader_injected_from_c_drives_the_hosts_own_tracks(run_c):
    assert run_c("tests/c/injected_loader.c").splitlines() == [
        "load Walk",
        "1: loop 2",
        "1: connect Step",
        "1: play fade 0.1 weight 1 speed 1",
        "1: speed 1",
        "1: weight 1 fade 0.1",
        "load Run",
        "1: stop 0.3",
        "2: play fade 0.3 weight 1 speed 1.5",
        "Anim.Marker Walk Step left",
        "load Broken",
        'status 7: the track loader\'s load failed for "Broken" on Model',
        "load Fatal",
        "step inside the loader: status 4",
        "rig alive inside the loader: 1",
        "3: play fade 0.1 weight 1 speed 1",
        *(f"{track}: {call}" for track in (1, 2, 3) for call in ("stop 0", "destroy")),
        "rig alive afterwards: 0",
    ]


def test_retained_assets_last_until_their_last_release(run_c):
    assets = ["bundle", "sheet", "spline", "modifier", "binding", "clip", "skeleton"]
    assert run_c("tests/c/references.c").splitlines() == [
        "binding: clip 1, skeleton 1",
        "spline: width 2, length 5",
        "asset: found 1, absent 1",
        "counts is NULL",
        "mask is NULL",
        *(f"{asset}: kept 1, freed 1" for asset in assets),
        "0 blocks left",
    ]
