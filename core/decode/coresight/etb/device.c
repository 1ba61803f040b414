/* Reading and identifying CoreSight devices. */
#include "decode/coresight/etb/device.h"

#include <inttypes.h>

enum { DEVTYPE = 0xFCC, PIDR0 = 0xFE0, PIDR1 = 0xFE4, PIDR2 = 0xFE8 };
enum { TYPE_PROCESSOR_TRACE = 0x13, DESIGNER_ARM = 0x3B };

uint32_t device_read(const struct device *device, unsigned offset)
{
    uint32_t value;
    if (!target_read_device(device->target, device->base + offset, &value))
        job_fail(device->job, TRC_IO_FAILED,
                 "cannot read the register at 0x%08" PRIx64
                 ": check the address, and that the target is halted and the device is powered",
                 device->base + offset);
    return value;
}

void device_write(const struct device *device, unsigned offset, uint32_t value)
{
    if (!target_write_device(device->target, device->base + offset, value))
        job_fail(device->job, TRC_IO_FAILED, "cannot write the register at 0x%08" PRIx64,
                 device->base + offset);
}

unsigned device_part(const struct device *device)
{
    uint32_t id = device_read(device, PIDR0) & 0xFF;
    id |= (device_read(device, PIDR1) & 0xFF) << 8;
    id |= (device_read(device, PIDR2) & 0x07) << 16;
    return id >> 12 == DESIGNER_ARM ? id & 0xFFF : 0;
}

bool device_read_source(const struct device *device, const struct trace_options *options,
                        struct source_config *config)
{
    /* ETMIDR and TRCIDR1 lie at the same offset, and have the architecture in the same bits. */
    unsigned architecture = 0;
    if ((device_read(device, DEVTYPE) & 0xFF) == TYPE_PROCESSOR_TRACE)
        architecture = device_read(device, source_registers[ETMIDR].offset) >> 8 & 0xF;
    if (architecture < 2 || (architecture > 4 && architecture != 0xF))
        return job_fail(device->job, TRC_NOT_FOUND,
                        "there is no PTM or ETM at 0x%08" PRIx64
                        ": OpenOCD's `dap info` lists the devices",
                        device->base);

    *config = (struct source_config){architecture == 2   ? PROTOCOL_ETM3
                                     : architecture == 3 ? PROTOCOL_PTM
                                                         : PROTOCOL_ETM4};
    for (enum source_register which = 0; which < REGISTER_COUNT; which++) {
        if (protocol_has_register(config->protocol, which))
            config_set(config, which, device_read(device, source_registers[which].offset));
    }
    return job_ok(device->job) && config_complete(device->job, config, options, NULL);
}
