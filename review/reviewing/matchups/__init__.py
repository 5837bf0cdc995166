"""Which of two runs people prefer, from a random sample of their answers shown side by side."""
