"""Which joint is which on a character, and which way it faces."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from animkit._base.errors import ArgumentError, StateError, UnknownNameError, did_you_mean
from animkit._base.validators import instance
from animkit.assets.anatomy.facing import RestPose, Vector, as_vector, find_stance
from animkit.assets.anatomy.roles import ARM_ROLES, REQUIRED, ROLES, find_roles
from animkit.assets.anatomy.tree import Tree
from animkit.assets.skeleton import Skeleton
from animkit.assets.transforms import compose


@dataclass(frozen=True)
class Anatomy:
    """What ``ak.anatomy`` could tell about a skeleton's rest pose."""

    skeleton: Skeleton = field(repr=False)
    """The skeleton that it describes."""
    joints: Mapping[str, str]
    """The joint's name for each VRM humanoid role that was found, such as "leftLowerLeg"."""
    forward: Vector | None
    """The unit direction in model space that the character faces, or None if nothing shows it."""
    up: Vector | None
    """The unit direction in model space from the ground to its back or head, or None."""
    notes: tuple[str, ...]
    """Sentences on what could not be told, and on what is unusual."""

    @property
    def missing(self) -> tuple[str, ...]:
        """The roles that VRM requires of a humanoid and that have no joint."""
        return tuple(role for role in REQUIRED if role not in self.joints)

    def look_axes(self, joint: str = "head") -> dict[str, Vector]:
        """``forward`` and ``up`` in a joint's own space, as the ``properties`` of a LookAt.

        ``joint`` is a joint's or an attachment's name or else a role, and the head by default.
        """
        attachment = self.skeleton.attachments.get(joint)
        if joint in ROLES and joint not in self.skeleton.names and attachment is None:
            if joint not in self.joints:
                raise UnknownNameError(f'no joint has the role "{joint}"; give one in names')
            joint = self.joints[joint]
        index = self.skeleton.index(self.skeleton.joint_of(joint))
        if self.forward is None or self.up is None:
            raise StateError(f"the skeleton's facing is unknown: {_NO_FACING}")
        basis = RestPose(self.skeleton).bases[index]
        if attachment is not None:
            turn = np.divide(attachment.rotation, np.linalg.norm(attachment.rotation))
            basis = basis @ compose(np.array([(0, 0, 0, *turn, 1, 1, 1)]))[0, :3, :3]
        if not np.linalg.det(basis):
            raise StateError(f"{joint!r:.100} has no axes, since its scale at rest is zero")
        return {
            "forward": as_vector(np.linalg.solve(basis, self.forward)),
            "up": as_vector(np.linalg.solve(basis, self.up)),
        }


_NO_FACING = "it takes a left and a right limb, and legs or a head; give their roles in names"


def anatomy(skeleton: Skeleton, names: Mapping[str, str | None] | None = None) -> Anatomy:
    """Finds a skeleton's humanoid roles, facing and up from its joints' names and rest pose.

    ``names`` maps roles to joints, to correct or complete what is found; None leaves a role empty.
    The skeleton's own ``roles``, such as a VRM file's, come before any guess.
    """
    instance(skeleton, "skeleton", Skeleton)
    given = _given_roles(skeleton, {} if names is None else names)
    given = _stated_roles(skeleton, set(given.values())) | given
    tree = Tree(skeleton)
    roles = find_roles(tree, given)
    stance = find_stance(RestPose(skeleton), tree, roles)

    notes = []
    if stance.on_all_fours:
        roles = {role: j for role, j in roles.items() if role in given or role not in ARM_ROLES}
        notes.append("It stands on four legs, so its forelegs are not taken for arms.")
    if not roles:
        notes.append("No joints are named as a humanoid's are.")
    elif missing := [role for role in REQUIRED if role not in roles]:
        notes.append(f"No joint was found for {', '.join(missing)}.")
    for side in ("left", "right"):
        for parent, child in (("LowerArm", "Hand"), ("LowerLeg", "Foot")):
            above, below = roles.get(side + parent), roles.get(side + child)
            if above is not None and below is not None and not tree.is_below(below, above):
                notes.append(f"{side}{child} is not below {side}{parent}, so it moves on its own.")
    if stance.sides_swapped:
        notes.append("The joints named left are on the character's right.")
    if roles and stance.forward is None:
        notes.append(f"Its facing is unknown: {_NO_FACING}.")
    joints = {role: skeleton.names[roles[role]] for role in ROLES if role in roles}
    return Anatomy(skeleton, joints, stance.forward, stance.up, tuple(notes))


def _stated_roles(skeleton: Skeleton, taken: set[int | None]) -> dict[str, int | None]:
    """A map that has every required role is whole, so no role that it leaves out is guessed."""
    stated = _given_roles(skeleton, skeleton.roles)
    if stated.keys() >= set(REQUIRED):
        stated = dict.fromkeys(ROLES) | stated
    return {role: joint for role, joint in stated.items() if joint is None or joint not in taken}


def _given_roles(skeleton: Skeleton, names: object) -> dict[str, int | None]:
    if not isinstance(names, Mapping):
        raise ArgumentError(f"names must be a dict from roles to joints, got {names!r:.100}")
    given: dict[str, int | None] = {}
    for role, name in names.items():
        if role not in ROLES:
            hint = did_you_mean(str(role), ROLES)
            raise UnknownNameError(f"{role!r:.100} is not a VRM humanoid role{hint}")
        joint = None if name is None else skeleton.index(name)
        if joint is not None and joint in given.values():
            raise ArgumentError(f"names gives {name!r:.100} more than one role")
        given[role] = joint
    return given
