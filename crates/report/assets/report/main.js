// Starts the page. The scripts share one scope, in the order that src/html/mod.rs lists them.

drawHeading();
drawCounts();
drawToDo();
drawFindings();
startGrid();
drawVerdictKey();
drawPassRates();
startDistribution();
drawDecisions();
drawChanges();
startDialog();
