"""Having an LLM draft tasks and facts."""
