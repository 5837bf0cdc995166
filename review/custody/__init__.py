"""Keeping stored data honest and portable: erasing, checking the trail, bundles."""
