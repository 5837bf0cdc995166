"""The one way to call an LLM: endpoints, retries, a spending limit, many questions at once."""
