import numpy as np
import pytest
from numpy.testing import assert_allclose

import animkit as ak

LIMBS = ("UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot")
SIDES = ("Left", "Right")
FRAMES = 240
gaits = pytest.mark.parametrize("gait", ["Walk", "Run"])
sides = pytest.mark.parametrize("side", SIDES)


class Motion:
    """Joint positions over one play of a clip, sampled between its keys as well as on them."""

    def __init__(self, name):
        mannequin = ak.builtin()
        self.clip = mannequin.clips[name] if name else ak.Clip("rest", {})
        self.times = np.linspace(0, self.clip.length, FRAMES + 1)
        self.poses = ak.sample(self.clip, mannequin.skeleton, self.times)
        self.names = list(mannequin.skeleton.names)

    def matrices(self, joint):
        return self.poses[:, self.names.index(joint)]

    def __getitem__(self, joint):
        return self.matrices(joint)[:, :3, 3]

    def ahead(self, joint):
        return -self[joint][:, 2]

    def height(self, joint):
        return self[joint][:, 1]

    def toe(self, side):
        return (self.matrices(f"{side}Foot") @ [0, 0, -0.55, 1])[:, :3]

    def clearance(self, side):
        return np.minimum(self.height(f"{side}Foot"), self.toe(side)[:, 1])

    def bend(self, *joints):
        """Degrees at the middle joint, seen from the side; positive when the end goes forward."""
        upper, lower = np.diff([self[joint] for joint in joints], axis=0)
        return np.degrees(
            np.arctan2(-lower[:, 2], -lower[:, 1]) - np.arctan2(-upper[:, 2], -upper[:, 1])
        )

    def knee(self, side):
        return self.bend(*(side + limb for limb in LIMBS[3:]))

    def elbow(self, side):
        return self.bend(*(side + limb for limb in LIMBS[:3]))

    def ground_speed(self, side):
        """How fast the heel goes back in each frame that it spends on the ground."""
        down = self.height(f"{side}Foot") < 1e-3
        return (np.diff(self[f"{side}Foot"][:, 2]) / np.diff(self.times))[down[1:] & down[:-1]]


def test_the_joints_have_r15_names():
    trunk = {"HumanoidRootPart", "LowerTorso", "UpperTorso", "Head"}
    assert set(ak.builtin().skeleton.names) == trunk | {s + limb for s in SIDES for limb in LIMBS}


def test_at_rest_it_stands_unrotated_on_the_ground_with_its_right_towards_x():
    rest = Motion(None)
    assert (rest.poses[0, :, :3, :3] == np.eye(3)).all()
    assert 4.4 < rest.height("Head")[0] < 5
    assert rest.height("LeftFoot")[0] == pytest.approx(0, abs=1e-6)
    for limb in LIMBS:
        assert rest[f"Right{limb}"][0, 0] > 0
        assert_allclose(rest[f"Left{limb}"][0], rest[f"Right{limb}"][0] * [-1, 1, 1])


def test_gaits_loop_as_movement_and_gestures_play_once_as_actions():
    clips = ak.builtin().clips
    assert {name: (clip.looped, clip.priority) for name, clip in clips.items()} == {
        **dict.fromkeys(["Idle", "Walk", "Run"], (True, ak.Priority.MOVEMENT)),
        **dict.fromkeys(["Swing", "Wave"], (False, ak.Priority.ACTION)),
    }


def test_calls_share_their_assets_but_not_their_dict():
    first = ak.builtin()
    walk = first.clips.pop("Walk")
    assert ak.builtin().clips["Walk"] is walk
    assert ak.builtin().skeleton is first.skeleton


def test_the_loops_key_the_same_properties_so_a_crossfade_never_shows_the_rest_pose():
    idle, walk, run = (
        {joint: set(keys) for joint, keys in Motion(name).clip.channels.items()}
        for name in ("Idle", "Walk", "Run")
    )
    assert idle == walk == run
    assert len(idle) == 15


@pytest.mark.parametrize("name", ["Idle", "Walk", "Run"])
def test_a_loop_has_no_seam(name):
    poses = Motion(name).poses
    assert_allclose(poses[0], poses[-1], atol=1e-5)
    velocity = np.diff(poses[..., :3, 3], axis=0)
    jolts = np.abs(velocity - np.roll(velocity, 1, axis=0)).max(axis=(1, 2))
    assert jolts[0] <= 1.1 * jolts[1:].max()


def test_idle_breathes_on_planted_feet():
    idle = Motion("Idle")
    assert 0.02 < np.ptp(idle["Head"], axis=0).max() < 0.2
    assert_allclose(idle["LeftFoot"][:, 1:], 0, atol=1e-3)


@gaits
@sides
def test_each_arm_swings_with_the_opposite_leg(gait, side):
    motion = Motion(gait)
    other = SIDES[side == "Left"]
    hand = motion.ahead(f"{side}Hand")
    assert np.ptp(hand) > 1
    assert np.corrcoef(hand, motion.ahead(f"{other}LowerLeg"))[0, 1] > 0.8
    assert np.corrcoef(hand, motion.ahead(f"{other}Hand"))[0, 1] < -0.9


@gaits
def test_the_right_side_repeats_the_left_half_a_cycle_later(gait):
    motion = Motion(gait)
    for limb in LIMBS:
        later = np.roll(motion[f"Left{limb}"][:-1], FRAMES // 2, axis=0)
        assert_allclose(motion[f"Right{limb}"][:-1], later * [-1, 1, 1], atol=1e-4)


@pytest.mark.parametrize(("gait", "least", "most"), [("Walk", 50, 75), ("Run", 90, 130)])
@sides
def test_knees_bend_backward_and_elbows_forward(gait, side, least, most):
    motion = Motion(gait)
    assert motion.knee(side).max() < 0 < motion.elbow(side).min()
    assert least < -motion.knee(side).min() < most


@pytest.mark.parametrize(("gait", "speed"), [("Walk", 3.6), ("Run", 9)])
@sides
def test_a_planted_foot_moves_back_at_the_documented_speed(gait, side, speed):
    speeds = Motion(gait).ground_speed(side)
    assert len(speeds) > FRAMES / 10
    assert_allclose(np.percentile(speeds, [15, 85]), speed, rtol=0.03)


@gaits
@sides
def test_a_foot_never_sinks_and_is_clear_of_the_ground_while_it_passes_the_other(gait, side):
    motion = Motion(gait)
    assert motion.clearance(side).min() > -0.015
    passing = np.diff(motion.ahead(f"{side}Foot")).argmax()
    assert motion.clearance(side)[passing] > 0.05


def test_the_walk_always_has_a_foot_down_and_the_run_flies():
    walk, run = (np.minimum(*map(Motion(gait).clearance, SIDES)) for gait in ("Walk", "Run"))
    assert walk.max() < 0.01
    assert 0.2 < np.mean(run > 0.02) < 0.5


@pytest.mark.parametrize(("gait", "direction"), [("Walk", 1), ("Run", -1)])
def test_hips_vault_over_the_planted_foot_in_the_walk_and_sink_onto_it_in_the_run(gait, direction):
    motion = Motion(gait)
    hips = motion.height("LowerTorso")[:-1]
    assert 0.1 < np.ptp(hips) < 0.3
    assert np.abs(np.fft.rfft(hips - hips.mean())).argmax() == 2  # once for each step
    over_the_foot = np.argmax(motion.ahead("LeftFoot") < 0)
    assert direction * (hips[over_the_foot] - hips.mean()) > 0.4 * np.ptp(hips)


def test_the_run_leans_further_forward_than_the_walk():
    assert Motion("Run").ahead("Head").min() > 2 * Motion("Walk").ahead("Head").max() > 0


@pytest.mark.parametrize("name", ["Swing", "Wave"])
def test_a_gesture_leaves_the_lower_body_alone_and_ends_as_it_began(name):
    motion = Motion(name)
    assert not any(
        joint.endswith(("Leg", "Foot", "LowerTorso", "RootPart")) for joint in motion.clip.channels
    )
    assert_allclose(motion.poses[0], motion.poses[-1], atol=1e-5)


def test_impact_comes_as_the_hand_strikes_down_in_front():
    swing = Motion("Swing")
    (impact,) = swing.clip.markers
    assert impact.name == "Impact"
    frame = np.searchsorted(swing.times, impact.time)
    velocity = np.diff(swing["RightHand"], axis=0)
    speed = np.linalg.norm(velocity, axis=1)
    assert speed[frame] > 0.9 * speed.max()
    assert velocity[frame, 1] < 0
    assert swing.ahead("RightHand")[frame] > 1


def test_the_wave_goes_from_side_to_side_above_the_head():
    wave = Motion("Wave")
    raised = wave["RightHand"][wave.height("RightHand") > wave.height("Head") + 0.2]
    moves = np.diff(raised[:, 0])
    assert np.count_nonzero(np.diff(np.sign(moves[np.abs(moves) > 1e-4]))) >= 4
    assert np.ptp(raised[:, 0]) > 0.5
