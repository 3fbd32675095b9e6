"""What a name does in its sentence. The same word can be a molecule, a part of one, or a mere symbol."""

from functools import lru_cache

from hanpane.documents import Identity, Mention
from hanpane.linking.fragments import is_fragment
from hanpane.linking.roles import atoms, classes, groups, senses, symbols
from hanpane.linking.roles.rule import Role, Rule
from hanpane.linking.settings import Setting

__all__ = ["Role", "role_of"]


def role_of(mention: Mention, identity: Identity, setting: Setting) -> Role:
    if is_fragment(setting.text, mention.start, mention.end):
        return Role.NONE
    for rule in _rules_for(mention.text, identity):
        if role := rule(mention, identity, setting):
            return role
    return Role.MOLECULE


@lru_cache(16_384)
def _rules_for(name: str, identity: Identity) -> list[Rule]:
    """The rules that could apply to a name, in order."""
    kinds = senses, groups, symbols, atoms, classes
    return [rule for kind in kinds for rule, applies in kind.rules_for(name, identity) if applies]
