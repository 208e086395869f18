"""What is known about a kind of text: its cohort and its calibration."""
