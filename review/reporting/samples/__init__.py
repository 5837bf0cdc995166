"""Groups of runs that sample one model several times: pass@k and consistency."""
