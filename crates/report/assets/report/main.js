// Starts the page. The scripts share one scope, in the order that src/html/mod.rs lists them.

drawProvenance();
drawCounts();
startDistribution();
drawFindings();
startGrid();
drawVerdictKey();
drawChanges();
drawPassRates();
startDialog();
