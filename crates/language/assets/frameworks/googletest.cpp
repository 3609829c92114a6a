// Listens to GoogleTest, whether its `main` is the teacher's or the one here.

#include "judge_events.h"

#include <gtest/gtest.h>

#include <string>

namespace {

// GoogleTest reads its filter from the environment when its own static objects are made.
__attribute__((constructor(102))) void filter_out_skipped_tests() {
    std::string filter = "*-";
    for (const char *letter = judge_skipped + 1; *letter != '\0'; letter++) {
        const bool ends_scope = *letter == '\n' && letter[-1] == '.';
        filter += ends_scope ? "*:" : std::string(1, *letter == '\n' ? ':' : *letter);
    }
    setenv("GTEST_FILTER", filter.c_str(), 1);
}

// Returns whether there was a failure. One without a place is an exception.
bool send_first_failure(const testing::TestResult &result, const char *kind, const std::string &id) {
    for (int index = 0; index < result.total_part_count(); index++) {
        const testing::TestPartResult &part = result.GetTestPartResult(index);
        if (part.failed()) {
            const char *own_kind = part.file_name() == nullptr ? "error" : "fail";
            judge_send_failure(kind ? kind : own_kind, id.c_str(), part.message(), part.file_name(), part.line_number());
            return true;
        }
    }
    return false;
}

std::string id_of(const testing::TestInfo &test) {
    return std::string(test.test_suite_name()) + "." + test.name();
}

class Listener : public testing::EmptyTestEventListener {
    void OnTestSuiteStart(const testing::TestSuite &suite) override {
        judge_send("load", (std::string(suite.name()) + ".").c_str());
    }

    void OnTestStart(const testing::TestInfo &test) override { judge_send("start", id_of(test).c_str()); }

    void OnTestEnd(const testing::TestInfo &test) override {
        if (!send_first_failure(*test.result(), nullptr, id_of(test))) {
            judge_send(test.result()->Skipped() ? "skip" : "pass", id_of(test).c_str());
        }
    }

    void OnTestSuiteEnd(const testing::TestSuite &suite) override {
        send_first_failure(suite.ad_hoc_test_result(), "broken", std::string(suite.name()) + ".");
    }

    void OnTestProgramEnd(const testing::UnitTest &all) override {
        send_first_failure(all.ad_hoc_test_result(), "broken", "");
        judge_send("done", "");
    }
};

struct Registration {
    Registration() {
        testing::TestEventListeners &listeners = testing::UnitTest::GetInstance()->listeners();
        delete listeners.Release(listeners.default_result_printer());
        listeners.Append(new Listener);
    }
} registration;

}  // namespace

// Of several weak definitions the linker takes the first, and this file comes before the student's.
__attribute__((weak)) int main(int count, char **arguments) {
    testing::InitGoogleTest(&count, arguments);
    return RUN_ALL_TESTS();
}
