/* The registers of a CoreSight device in the target. */
#ifndef TRC_DECODE_CORESIGHT_ETB_DEVICE_H
#define TRC_DECODE_CORESIGHT_ETB_DEVICE_H

#include "decode/coresight/config.h"

struct device {
    struct job *job;
    struct target *target;
    uint64_t base;
};

/* Gives 0 once the job has failed. */
uint32_t device_read(const struct device *device, unsigned offset);
/* Also writes after the job has failed, so that a device can be put back as it was. */
void device_write(const struct device *device, unsigned offset, uint32_t value);

/* The part number of a device that Arm designed, or 0. */
unsigned device_part(const struct device *device);

/* Reads the settings of a PTM or an ETM. The user's registers replace what is read. */
bool device_read_source(const struct device *device, const struct trace_options *options,
                        struct source_config *config);

#endif
