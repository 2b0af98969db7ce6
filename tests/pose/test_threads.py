import os

import numpy as np
import pytest
from system import needs_fork

import animkit as ak


def walkers(threads, count=333):
    world, skeleton = ak.World(threads=threads), ak.builtin().skeleton
    kit = ak.Kit(world)
    kit.register("Walk", id="builtin#Walk")
    for i in range(count):
        rig = kit.attach_rig(world.spawn("Walker", skeleton))
        rig.play("Walk").time_position = i / count
        rig.ik("Look", target=(i, 4, -50), end_effector="Head")
    world.step(0.2)
    return lambda: world.poses(skeleton).view(np.uint32)


@pytest.mark.parametrize("threads", [2, 3, 16])
def test_any_number_of_threads_gives_the_same_bits(threads):
    np.testing.assert_array_equal(walkers(threads)(), walkers(1)())


@needs_fork
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_poses_without_the_threads():
    poses = walkers(2)
    expected = poses()
    if (child := os.fork()) == 0:
        os._exit(int(not np.array_equal(poses(), expected)))
    assert os.waitpid(child, 0)[1] == 0


@pytest.mark.parametrize("threads", [0, -1, 1.5, "2"])
def test_a_bad_count_is_refused(threads):
    with pytest.raises(ak.AnimKitError, match="threads"):
        ak.World(threads=threads)
