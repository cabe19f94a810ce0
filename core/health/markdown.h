#pragma once

#include "core/health/findings.h"

namespace tidemark {

/// For Slack and Mattermost alike, which escape differently: any word that could mention, link or format is set as
/// code, with look-alikes for the marks that work even there.
QString chatText(const QString& sentence);

/// A summary for an incident channel. Names from the server stay plain text in it.
QString markdownOf(const QString& name, const Picture& picture, const std::vector<Finding>& findings);

} // namespace tidemark
