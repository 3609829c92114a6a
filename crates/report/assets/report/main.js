// Starts the page. The scripts share one scope, in the order that src/html/mod.rs lists them.

drawHeading();
drawCounts();
drawToDo();
drawFindings();
startGrid();
drawVerdictKey();
drawSimilarity(report.similarity, (id) => problems[indexOfProblem(id)].title);
drawPassRates();
startDistribution();
drawDecisions();
drawChanges();
startDialog();
