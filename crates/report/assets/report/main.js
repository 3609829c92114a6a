// Starts the page. The scripts share one scope, in the order that report/html.rs lists them.

startOverview();
startGrid();
startDialog();
