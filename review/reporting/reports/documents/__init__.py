"""The memo and the executive summary, made from a report's figures alone. No Django.

`verify` makes them again and compares the bytes, so any change here needs a new FORMAT.
"""
