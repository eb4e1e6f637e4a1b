"""From an action to what it touches. Resolvers look, and never send."""
