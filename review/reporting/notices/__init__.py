"""Telling a team what needs it, through Apprise: names, figures and a link, never an answer."""
