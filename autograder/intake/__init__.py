"""From whatever the teacher was sent to submitted/<student>/<assignment>/."""
