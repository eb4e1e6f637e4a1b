"""The handlers. They only send, and only what has been judged."""
