// Runs the test cases of Catch2 2 or 3. Its own filters cannot name every test exactly, so the loop is ours.

#include "judge_events.h"

#define CATCH_CONFIG_RUNNER
#define CATCH_CONFIG_NO_POSIX_SIGNALS
#if __has_include("catch_amalgamated.hpp")
#include "catch_amalgamated.hpp"
#elif __has_include("catch.hpp")
#include "catch.hpp"
#else
#include <catch2/catch_all.hpp>
#include <catch2/interfaces/catch_interfaces_registry_hub.hpp>
#include <catch2/internal/catch_run_context.hpp>
#include <catch2/reporters/catch_reporter_streaming_base.hpp>
#endif

#include <memory>
#include <string>

namespace {

struct Failure {
    const char *kind = nullptr;
    std::string message;
    std::string file;
    long line = 0;
} first_failure;

void record(const Catch::AssertionStats &assertion) {
    const Catch::AssertionResult &result = assertion.assertionResult;
    if (result.isOk() || first_failure.kind != nullptr) {
        return;
    }
    const bool has_thrown = result.getResultType() == Catch::ResultWas::ThrewException;
    std::string message = has_thrown ? "" : result.getExpressionInMacro();
    if (!has_thrown && result.hasExpandedExpression()) {
        message += "\nwith expansion: " + result.getExpandedExpression();
    }
    for (const Catch::MessageInfo &info : assertion.infoMessages) {
        message += "\n" + info.message;
    }
    first_failure.kind = has_thrown ? "error" : "fail";
    first_failure.message = message;
    first_failure.file = result.getSourceInfo().file;
    first_failure.line = static_cast<long>(result.getSourceInfo().line);
}

template <typename Test>
void run_one(Catch::RunContext &context, const Test &test, bool runs_hidden) {
    const Catch::TestCaseInfo &info = test.getTestCaseInfo();
    if (judge_is_skipped(info.name.c_str())) {
        return;
    }
    if (info.isHidden() && !runs_hidden) {
        judge_send("skip", info.name.c_str());
        return;
    }
    first_failure = Failure();
    judge_send("start", info.name.c_str());
    const Catch::Totals totals = context.runTest(test);
    if (totals.testCases.passed > 0) {
        judge_send("pass", info.name.c_str());
    } else if (totals.testCases.failed == 0) {
        judge_send("skip", info.name.c_str());
    } else {
        const Failure &failure = first_failure;
        const char *kind = failure.kind ? failure.kind : "fail";
        judge_send_failure(kind, info.name.c_str(), failure.message.c_str(), failure.file.c_str(), failure.line);
    }
}

// Only the third version has this macro.
#ifdef CATCH_VERSION_MACROS_HPP_INCLUDED

struct Reporter : Catch::StreamingReporterBase {
    using StreamingReporterBase::StreamingReporterBase;
    void assertionEnded(const Catch::AssertionStats &assertion) override { record(assertion); }
};

void run_all(bool runs_hidden) {
    Catch::ConfigData settings;
    settings.runOrder = Catch::TestRunOrder::Declared;
    settings.rngSeed = 1;
    Catch::Config config(settings);
    Catch::getCurrentMutableContext().setConfig(&config);
    Catch::ReporterConfig output(&config, Catch::makeStream("/dev/null"), Catch::ColourMode::None, {});
    Catch::RunContext context(&config, Catch::Detail::make_unique<Reporter>(std::move(output)));
    for (const Catch::TestCaseHandle &test : Catch::getAllTestCasesSorted(config)) {
        run_one(context, test, runs_hidden);
    }
}

#else

struct Reporter : Catch::StreamingReporterBase<Reporter> {
    using StreamingReporterBase::StreamingReporterBase;
    void assertionStarting(const Catch::AssertionInfo &) override {}
    bool assertionEnded(const Catch::AssertionStats &assertion) override {
        record(assertion);
        return true;
    }
};

void run_all(bool runs_hidden) {
    const auto config = std::make_shared<Catch::Config>(Catch::ConfigData());
    Catch::getCurrentMutableContext().setConfig(config);
    Catch::RunContext context(config, Catch::IStreamingReporterPtr(new Reporter(Catch::ReporterConfig(config))));
    for (const Catch::TestCase &test : Catch::getAllTestCasesSorted(*config)) {
        run_one(context, test, runs_hidden);
    }
}

#endif

}  // namespace

// Any argument asks for the hidden tests too.
int main(int count, char **) {
    // Catch2 keeps back an error such as two tests of one name.
    for (const std::exception_ptr &error : Catch::getRegistryHub().getStartupExceptionRegistry().getExceptions()) {
        std::rethrow_exception(error);
    }
    run_all(count > 1);
    judge_send("done", "");
    Catch::cleanUp();
}
