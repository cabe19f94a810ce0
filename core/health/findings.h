#pragma once

#include "core/health/forecast.h"
#include "core/model/inventory.h"

namespace tidemark {

enum class Severity { Ok, Info, Warning, Critical };

const char* severityId(Severity severity);

/// What a person can do about a finding. The window makes it a button.
enum class Remedy {
    None,
    Purge,
    PurgeAllBut,
    AnswerOnTtl,
    ChooseDeployed,
    OpenSizing,
    TypeLimit,
    EditLayout,
    IgnoreReplicas,
    ForgetCurrent,
    ReviewLayouts,
    OpenKeyspace,
    Sweep
};

struct Finding {
    const char* id = "";
    Severity severity = Severity::Info;
    QString title;  ///< one sentence
    QString detail; ///< the evidence, and what to do
    Remedy remedy = Remedy::None;
    Bytes version; ///< that the remedy is about
    Order order;   ///< the sweep that it offers
    /// Findings with the same cause are told as one.
    enum class Cause { Own, Room, Use, Keyspace } cause = Cause::Own;
    /// Commands to copy. They must clear the finding and be able to do no harm, whatever the server holds.
    QString fix;

    [[nodiscard]] QString message() const { return title + ' ' + detail; }
};

/// What is known beside the picture, if anything.
struct Insights {
    const Inventory* inventory = nullptr;
    std::optional<double> secondsOverRedLine;
};

/// What is wrong or worth knowing, most pressing first. A pure function.
std::vector<Finding> findingsOf(const Picture& picture, const std::optional<Forecast>& forecast,
                                const Insights& insights = {});

/// One cause, told by its most pressing finding.
struct Topic {
    Finding lead;
    std::vector<Finding> others;

    /// The lead's detail, and the others' titles where they add to it.
    [[nodiscard]] QString detail() const;
};

std::vector<Topic> topicsOf(const std::vector<Finding>& findings);

/// The one thing to say at the top: the first finding, or that all is well.
Finding headlineOf(const Picture& picture, const std::vector<Finding>& findings);

} // namespace tidemark
