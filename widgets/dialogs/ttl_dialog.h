#pragma once

#include "widgets/dialogs/dialog.h"
#include "widgets/requests.h"

namespace tidemark {

/// Asks whether one layout's keys that have no TTL are cache. The answer is saved, so it is asked once.
class TtlDialog : public Dialog {
    Q_OBJECT

public:
    TtlDialog(QWidget* parent, Requests& requests, const Picture& picture, const Family& family);
};

} // namespace tidemark
