from tests.support.grounders import chat, make_grounder

__all__ = ["chat", "make_grounder"]
