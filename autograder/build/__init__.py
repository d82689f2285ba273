"""From source/ to what students get, proving on the way that the marks can be trusted."""
