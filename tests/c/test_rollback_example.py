def test_the_rollback_example_shows_each_hit_once_and_ends_in_the_same_state(run_c):
    # A hit comes five frames after its swing: Blue's of frame 3, and Red's of frame 4.
    assert run_c("examples/rollback.c").splitlines() == [
        "On time:",
        "Blue's hit at frame 8 lands",
        "Red's hit at frame 9 lands",
        "Late:",
        "Red's hit at frame 9 lands",
        "rolling back 8 frames",
        "Blue's hit at frame 8 lands",
        "Red's hit at frame 9 was already shown",
        "Both machines end in the same state.",
    ]
