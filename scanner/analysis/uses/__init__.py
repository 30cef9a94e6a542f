"""Who uses a module, a provider, a resource type or a state."""
